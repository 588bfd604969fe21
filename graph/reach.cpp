#include <algorithm>

#include <docalc/graph/reach.hpp>

namespace docalc {
namespace {

struct Arrival {
  Node node;
  Stride stride;
  std::uint32_t previous;  ///< An index among the arrivals; its own at a starting node.
};

Path walk_to(const std::vector<Arrival>& arrivals, std::uint32_t last) {
  Path path;
  for (; arrivals[last].previous != last; last = arrivals[last].previous) {
    path.nodes.push_back(arrivals[last].node);
    path.strides.push_back(arrivals[last].stride);
  }
  path.nodes.push_back(arrivals[last].node);
  std::ranges::reverse(path.nodes);
  std::ranges::reverse(path.strides);
  return path;
}

}  // namespace

Reached reach(const Graph& graph, const Walks& walks) {
  Reached reached{{}, walks.from, {}};
  const NodeSet closed = walks.from | walks.avoided;
  std::vector<Arrival> arrivals;
  arrivals.reserve(std::min<std::size_t>(2 * graph.size(), 256));
  for (const Node node : walks.from)
    arrivals.push_back({node, Stride::backward, static_cast<std::uint32_t>(arrivals.size())});

  for (std::uint32_t index = 0; index < arrivals.size(); ++index) {
    const auto [node, stride, previous] = arrivals[index];
    if (walks.goal.contains(node)) {
      reached.path = walk_to(arrivals, index);
      break;
    }
    const auto enter = [&](Node next, Stride by) {
      NodeSet& entered = by == Stride::backward ? reached.by_tail : reached.by_head;
      if (!closed.contains(next) && entered.insert(next)) arrivals.push_back({next, by, index});
    };
    const auto kept = [&](Node tail, Node head) {
      return walks.cut.keeps_arrow(tail, head) && !walks.dropped.contains(tail, head);
    };
    const bool passes = previous == index || !walks.blockers.contains(node);
    if (passes) {
      for (const Node child : graph.children(node)) {
        if (kept(node, child)) enter(child, Stride::forward);
      }
    }
    // Leaving by an arrowhead makes the node a collider if it was entered by one.
    if (stride == Stride::backward ? passes : walks.colliders.contains(node)) {
      for (const Node parent : graph.parents(node)) {
        if (kept(parent, node)) enter(parent, Stride::backward);
      }
      for (const Node sibling : graph.siblings(node)) {
        if (walks.cut.keeps_bidirected(sibling, node)) enter(sibling, Stride::bidirected);
      }
    }
  }
  return reached;
}

NodeSet ancestors(const Graph& graph, const NodeSet& of, const Cut& cut) {
  return closure(of, [&](Node node, auto add) {
    for (const Node parent : graph.parents(node)) {
      if (cut.keeps_arrow(parent, node)) add(parent);
    }
  });
}

NodeSet descendants(const Graph& graph, const NodeSet& of, const Cut& cut) {
  return closure(of, [&](Node node, auto add) {
    for (const Node child : graph.children(node)) {
      if (cut.keeps_arrow(node, child)) add(child);
    }
  });
}

NodeSet ancestors(const Graph& graph, const NodeSet& of, const NodeSet& within) {
  return ancestors(graph, of, Cut{.out_of = graph.nodes() - within});
}

NodeSet descendants(const Graph& graph, const NodeSet& of, const NodeSet& within) {
  return descendants(graph, of, Cut{.into = graph.nodes() - within});
}

}  // namespace docalc
