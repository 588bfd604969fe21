#pragma once

#include <docalc/numeric/estimate/models.hpp>

namespace docalc {

/// Whether `estimate_adjusted` can take the queries' terms in these data: subgroups must be discrete, and a
/// continuous treatment must be the only one, and be given to everyone.
bool can_adjust(const Sample& sample, const std::vector<Expression>& queries);

/// Each query is arithmetic on terms that are `Mean`s, with constants for all values and the same treatments
/// or none. A subgroup has models of its own.
std::vector<Measured> estimate_adjusted(const Sample& sample, const std::vector<Expression>& queries,
                                        const Models& models, Findings& findings);

}  // namespace docalc
