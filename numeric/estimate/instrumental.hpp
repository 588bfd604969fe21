#pragma once

#include <docalc/numeric/estimate/models.hpp>

namespace docalc {

/// The effect of one unit of the treatment, by two-stage least squares; with one instrument and no
/// covariates, that is Wald's ratio. The standard error, the first-stage F and the Anderson-Rubin set, which
/// go into the findings, are all robust to heteroskedasticity.
Measured two_stage_slope(const Sample& sample, const Events& outcomes, Node treatment,
                         const NodeSet& instruments, const Models& models, double level, Findings& findings);

}  // namespace docalc
