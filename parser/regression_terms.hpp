#pragma once

#include <docalc/base/source.hpp>
#include <docalc/graph/graph.hpp>
#include <docalc/symbolic/regression_terms.hpp>

namespace docalc {

/// Reads the right side of a model formula, much as R does: a + b, a:b, a*b, (a + b):c, factor(a), poly(a,
/// 3), ns(a, 4), log(a), sqrt(a), exp(a) and I(arithmetic). Unlike in R, a^2 is a power. Throws InputError.
RegressionTerms read_regression_terms(const Source& source, const Graph& graph);

}  // namespace docalc
