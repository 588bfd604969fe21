#include "graph/brute_force.hpp"

#include <algorithm>

namespace docalc::test {
namespace {

std::vector<std::pair<Node, Stride>> steps_from(const Graph& graph, Node node, const Cut& cut) {
  std::vector<std::pair<Node, Stride>> steps;
  for (const Node next : graph.children(node)) {
    if (!cut.out_of.contains(node) && !cut.into.contains(next)) steps.emplace_back(next, Stride::forward);
  }
  if (cut.into.contains(node)) return steps;
  for (const Node next : graph.parents(node)) {
    if (!cut.out_of.contains(next)) steps.emplace_back(next, Stride::backward);
  }
  for (const Node next : graph.siblings(node)) {
    if (!cut.into.contains(next)) steps.emplace_back(next, Stride::bidirected);
  }
  return steps;
}

}  // namespace

std::vector<Path> all_paths(const Graph& graph, const NodeSet& from, const NodeSet& to, const Cut& cut) {
  std::vector<Path> found;
  std::vector<Path> open;
  for (const Node node : from) open.push_back({{node}, {}});
  while (!open.empty()) {
    const Path path = open.back();
    open.pop_back();
    for (const auto& [next, stride] : steps_from(graph, path.nodes.back(), cut)) {
      if (from.contains(next) || std::ranges::count(path.nodes, next) > 0) continue;
      Path& longer = (to.contains(next) ? found : open).emplace_back(path);
      longer.nodes.push_back(next);
      longer.strides.push_back(stride);
    }
  }
  return found;
}

bool is_directed(const Path& path) {
  return std::ranges::all_of(path.strides, [](Stride stride) { return stride == Stride::forward; });
}

NodeSet downstream(const Graph& graph, NodeSet nodes, const Cut& cut) {
  for (const Node node : graph.order()) {
    for (const Node child : graph.children(node)) {
      if (nodes.contains(node) && !cut.out_of.contains(node) && !cut.into.contains(child))
        nodes.insert(child);
    }
  }
  return nodes;
}

bool is_open(const Graph& graph, const Path& path, const NodeSet& given, const Cut& cut) {
  for (std::size_t i = 1; i < path.strides.size(); ++i) {
    const bool collider = path.strides[i - 1] != Stride::backward && path.strides[i] != Stride::forward;
    if (collider ? !downstream(graph, {path.nodes[i]}, cut).intersects(given) : given.contains(path.nodes[i]))
      return false;
  }
  return true;
}

bool separates(const Graph& graph, const Separation& claim) {
  return std::ranges::none_of(all_paths(graph, claim.a, claim.b, claim.cut),
                              [&](const Path& path) { return is_open(graph, path, claim.given, claim.cut); });
}

bool is_path(const Graph& graph, const Path& path, const Cut& cut) {
  for (std::size_t i = 0; i < path.strides.size(); ++i) {
    const std::pair step(path.nodes[i + 1], path.strides[i]);
    if (std::ranges::count(steps_from(graph, path.nodes[i], cut), step) == 0) return false;
  }
  return NodeSet::of(path.nodes).size() == path.nodes.size();
}

std::vector<NodeSet> subsets(const NodeSet& nodes) {
  std::vector<NodeSet> all(1);
  for (const Node node : nodes) {
    for (std::size_t i = all.size(); i-- > 0;) all.push_back(all[i] | NodeSet{node});
  }
  return all;
}

std::set<NodeSet> minimal_among(const std::set<NodeSet>& sets) {
  std::set<NodeSet> minimal = sets;
  std::erase_if(minimal, [&](const NodeSet& set) {
    return std::ranges::any_of(sets,
                               [&](const NodeSet& other) { return other != set && other.is_subset_of(set); });
  });
  return minimal;
}

Graph small_graph(Random& random, std::size_t size, bool hidden) {
  const Graph dense = random_graph(random, size);
  std::vector<Edge> directed = dense.directed_edges();
  std::vector<Edge> bidirected = dense.bidirected_edges();
  std::erase_if(directed, [&](Edge /*edge*/) { return below(random, 8) == 0; });
  std::erase_if(bidirected, [&](Edge /*edge*/) { return !hidden || below(random, 2) == 0; });
  const NodeSet latent = hidden ? random_subset(random, dense.nodes() - NodeSet::first(4), 4) : NodeSet();
  return {dense.names(), directed, bidirected, {latent}};
}

Effect small_effect(Random& random, const Graph& graph) {
  const std::vector<Node> order = graph.in_order(graph.observed());
  const std::size_t half = order.size() / 2;
  Effect effect{{order[half - below(random, 2)]}, {order.back()}};
  NodeSet rest = graph.observed() - effect.treatments - effect.outcomes;
  for (NodeSet* const set : {&effect.treatments, &effect.outcomes, &effect.included, &effect.excluded}) {
    if (rest.empty() || below(random, 4) != 0) continue;
    const Node node = rest.to_vector()[below(random, rest.size())];
    set->insert(node);
    rest.erase(node);
  }
  return effect;
}

}  // namespace docalc::test
