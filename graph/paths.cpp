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

JudgedPath judged(const Graph& graph, Path path, const NodeSet& given) {
  JudgedPath result{std::move(path)};
  const auto& [nodes, strides] = result.path;
  const NodeSet colliders = NodeSet::of(colliders_on(result.path));
  result.kind = strides.front() != Stride::forward ? PathKind::back_door
                : colliders.empty()                ? PathKind::causal
                                                   : PathKind::other;
  const NodeSet opened = colliders.empty() ? NodeSet() : ancestors(graph, given);
  for (const Node node : std::span(nodes).subspan(1, nodes.size() - 2)) {
    if (colliders.contains(node)) {
      (opened.contains(node) ? result.opened_colliders : result.closed_colliders).push_back(node);
    } else if (given.contains(node)) {
      result.given.push_back(node);
    }
  }
  return result;
}

}  // namespace docalc
