#include <docalc/graph/separator.hpp>

namespace docalc {

// Van der Zander and Liśkiewicz (2019): among the ancestors of all three sets every collider may be taken
// as open. Keep the candidates that `a` reaches, and then those of them that `b` reaches.
std::optional<NodeSet> minimal_separator(const Graph& graph, const Separation& claim,
                                         const NodeSet& allowed) {
  const NodeSet relevant = ancestors(graph, claim.a | claim.b | claim.given, claim.cut);
  NodeSet candidates = (allowed & relevant) - claim.a - claim.b - claim.given;
  for (const auto& [from, goal] : {std::pair(&claim.a, &claim.b), std::pair(&claim.b, &claim.a)}) {
    const Reached reached = reach(graph, {.from = *from,
                                          .blockers = candidates | claim.given,
                                          .colliders = relevant,
                                          .cut = claim.cut,
                                          .avoided = graph.nodes() - relevant,
                                          .goal = *goal});
    if (reached.path) return std::nullopt;
    candidates &= reached.nodes();
  }
  return candidates;
}

}  // namespace docalc
