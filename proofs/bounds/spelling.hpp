#pragma once

#include <utility>
#include <vector>

#include <docalc/numeric/exact/evaluator.hpp>

/// Between expressions and sums of numbers times probabilities.
namespace docalc {

/// A query without free symbols, with its sums and expectations written out as additions of probabilities.
/// Throws Undecided if that is too long.
Expression spelled_out(const Expression& query, const Evaluator& evaluator);

/// The outcomes and the conditions of a term, with its actions moved into their worlds.
std::pair<Events, Events> events_in_worlds(const Term& term);
/// For each term, the events of its top and of its bottom.
std::vector<Events> chances_in(const Expression& spelled);

/// The sum of each number times its expression, with what is added before what is subtracted.
Expression weighted_sum(std::vector<std::pair<Rational, Expression>> terms);

}  // namespace docalc
