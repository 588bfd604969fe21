#pragma once

#include <string>

#include <docalc/graph/projection.hpp>
#include <docalc/symbolic/term.hpp>

namespace docalc {

/// Two nested c-components that make an effect unidentifiable (Shpitser and Pearl 2006). All sets are of
/// observed nodes, and edges are those of the latent projection.
struct Hedge {
  /// The term that is not identifiable.
  Shape term;
  /// Its actions after rule 2 has turned into actions all the observations that it can.
  NodeSet actions;
  /// Free of actions, and an ancestor of the outcomes and remaining observations by paths that avoid them.
  NodeSet inner;
  /// Holds `inner` and an action; each of its nodes has a directed path inside it to `inner`.
  NodeSet outer;
};

/// Tests the definition, apart from the algorithm that found the hedge.
bool is_hedge(const ProjectionView& view, const Hedge& hedge);

/// Why the hedge blocks the term, in the graph's own names.
std::string explain(const Graph& graph, const Hedge& hedge);

}  // namespace docalc
