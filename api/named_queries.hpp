#pragma once

#include <docalc/api/problem.hpp>

namespace docalc {

/// Reads a query in which the common effects and probabilities of causation may be named, as in
/// NIE(X, Y via M) / ATE(X, Y). Each is written out as the counterfactual that defines it. Throws InputError.
Query read_query(const Place& place, const Problem& problem);

}  // namespace docalc
