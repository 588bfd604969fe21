#pragma once

#include <docalc/proofs/check/workbench.hpp>

namespace docalc {

using Prover = std::function<std::optional<Theorem>(const Expression& left, const Expression& right)>;

/// The prover's result, or nothing if the kernel refused an inference. A failure leaves nothing on the trail.
std::optional<Theorem> attempt(Workbench& bench, const std::function<std::optional<Theorem>()>& prover);

/// Proves left = right by giving the prover the smallest parts in which the two differ, so that a step costs
/// what it changes. Parts that are equal only once they are summed are given to it with their sums.
std::optional<Theorem> prove_where_they_differ(Workbench& bench, const Expression& left,
                                               const Expression& right, const Prover& prover);

}  // namespace docalc
