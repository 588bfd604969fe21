#pragma once

#include <optional>

#include <docalc/numeric/estimate/linearised.hpp>
#include <docalc/numeric/regression/work.hpp>

namespace docalc {

/// Double machine learning for formulas that are arithmetic on nests of means (see `Nest`): regressions from
/// the inside out, each corrected by its weighted residuals, so that an error needs two wrong models.
/// Nothing, with no model fitted, if a formula has another shape.
std::optional<std::vector<Measured>> estimate_robustly(const Graph& graph, const Sample& sample,
                                                       const std::vector<Expression>& formulas,
                                                       const Work& work, Findings& findings);

}  // namespace docalc
