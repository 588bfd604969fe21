#pragma once

#include <docalc/proofs/answer.hpp>
#include <docalc/proofs/identify/plan.hpp>

namespace docalc {

/// What to add to the plans' own steps.
enum class Polish : std::uint8_t {
  none,      ///< Nothing, so that a shortest proof stays shortest.
  readable,  ///< Long pieces become lemmas, and each chain's last line is simplified.
};

/// Turns plans into kernel steps: there is one plan for each term of the chain's last line that is not known.
/// The chain, which may hold steps already, becomes the derivation's last.
Identification replay(Chain chain, const std::vector<PlanPtr>& plans, Polish polish,
                      const std::function<void(Chain&)>& simplify);

}  // namespace docalc
