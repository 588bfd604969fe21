#include <docalc/graph/separation.hpp>

namespace docalc {

// A shortest open walk is a path, because every ancestor of a given node may be passed as a collider: a
// walk that met a node twice could leave it the first time as it does the second.
std::optional<Path> open_path(const Graph& graph, const Separation& claim) {
  const Walks walks{.from = claim.a,
                    .blockers = claim.given,
                    .colliders = ancestors(graph, claim.given, claim.cut),
                    .cut = claim.cut,
                    .goal = claim.b};
  return reach(graph, walks).path;
}

}  // namespace docalc
