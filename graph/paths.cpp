#include <docalc/graph/paths.hpp>

namespace docalc {

std::optional<Path> directed_path(const Graph& graph, const NodeSet& from, const NodeSet& to, Cut cut) {
  // A walk without colliders that leaves by a tail can only go on along arrows.
  cut.into |= from;
  return reach(graph, {.from = from, .cut = std::move(cut), .goal = to}).path;
}

Path joined(Path first, const Path& second) {
  first.nodes.insert(first.nodes.end(), second.nodes.begin() + 1, second.nodes.end());
  first.strides.insert(first.strides.end(), second.strides.begin(), second.strides.end());
  return first;
}

std::vector<Node> colliders_on(const Path& path) {
  std::vector<Node> colliders;
  for (std::size_t i = 1; i < path.strides.size(); ++i) {
    if (path.strides[i - 1] != Stride::backward && path.strides[i] != Stride::forward)
      colliders.push_back(path.nodes[i]);
  }
  return colliders;
}

}  // namespace docalc
