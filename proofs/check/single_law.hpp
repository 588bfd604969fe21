#pragma once

#include <docalc/proofs/check/workbench.hpp>

namespace docalc {

/// left = right by rearranging, with at most one use of a law of probability, in either direction.
std::optional<Theorem> by_single_law(Workbench& bench, const Expression& left, const Expression& right);

/// a = b by exclusion, consistency or independence, or by independence on either side of consistency.
std::optional<Theorem> by_world_rules(Workbench& bench, const Term& a, const Term& b);

}  // namespace docalc
