#pragma once

#include <docalc/proofs/hedge.hpp>
#include <docalc/proofs/witness/parity.hpp>

/// The models of Shpitser and Pearl (2006), made positive. The graph has no edge at a latent node.
namespace docalc {

/// A hedge for the same term inside this one, from which no node can be left out.
Hedge smallest_within(const Graph& graph, Hedge hedge);

/// Models in which the parity of the inner set reaches the outcomes and the remaining observations.
struct HedgeModels {
  ParityModels models;
  std::vector<std::size_t> ends;  ///< The bits at those variables whose xor is that parity, but for noise.
};
HedgeModels models_for(const Graph& graph, const Hedge& hedge);

/// The models with a fair coin added to an end at an observation, and carried to an outcome along the
/// back-door path that kept rule 2 from moving that observation. Given the observations, the outcome then
/// tells the parity.
std::optional<ParityModels> with_end_masked(const Graph& graph, const Hedge& hedge, ParityModels models,
                                            std::size_t end);

}  // namespace docalc
