#include <algorithm>
#include <numeric>
#include <set>

#include <docalc/graph/pdag.hpp>
#include <docalc/graph/reach.hpp>

namespace docalc {
namespace {

using Nodes = Pdag::Nodes;

void insert(Nodes& nodes, Node node) { nodes.insert(std::ranges::lower_bound(nodes, node), node); }

void erase(Nodes& nodes, Node node) {
  const auto found = std::ranges::lower_bound(nodes, node);
  if (found != nodes.end() && *found == node) nodes.erase(found);
}

/// Whether one of Meek's rules turns a -- b into a -> b.
bool is_compelled(const Pdag& graph, Node a, Node b) {
  const auto apart_from_b = [&](Node other) { return other != b && !graph.adjacent(other, b); };
  if (std::ranges::any_of(graph.parents(a), apart_from_b)) return true;
  return std::ranges::any_of(graph.parents(b), [&](Node c) {
    if (graph.has_arrow(a, c)) return true;
    const auto third = [&](Node d) { return d != c && graph.has_line(a, d) && !graph.adjacent(c, d); };
    const auto fourth = [&](Node d) { return graph.has_line(a, d) && apart_from_b(d); };
    return graph.has_line(a, c) &&
           (std::ranges::any_of(graph.parents(b), third) || std::ranges::any_of(graph.parents(c), fourth));
  });
}

/// Whether all the node's undirected edges can point into it, with nothing left to come after it.
bool can_be_last(const Pdag& graph, Node node) {
  return graph.children(node).empty() && std::ranges::all_of(graph.neighbours(node), [&](Node neighbour) {
           const auto joined = [&](Node other) {
             return other == neighbour || graph.adjacent(other, neighbour);
           };
           return std::ranges::all_of(graph.neighbours(node), joined) &&
                  std::ranges::all_of(graph.parents(node), joined);
         });
}

Nodes parents_first(const Pdag& dag) {
  Nodes order;
  std::vector<std::size_t> waiting_for(dag.size());
  for (Node node = 0; node < dag.size(); ++node) {
    waiting_for[node] = dag.parents(node).size();
    if (waiting_for[node] == 0) order.push_back(node);
  }
  for (std::size_t i = 0; i < order.size(); ++i) {
    for (const Node child : dag.children(order[i])) {
      if (--waiting_for[child] == 0) order.push_back(child);
    }
  }
  return order;
}

}  // namespace

Pdag::Pdag(std::size_t size, const std::vector<Edge>& directed, const std::vector<Edge>& undirected)
    : Pdag(size) {
  for (const Edge edge : undirected) set_line(edge.from, edge.to);
  for (const Edge edge : directed) set_arrow(edge.from, edge.to);
}

std::vector<Edge> Pdag::directed_edges() const {
  std::vector<Edge> edges;
  for (Node node = 0; node < size(); ++node) {
    for (const Node child : children(node)) edges.push_back({node, child});
  }
  return edges;
}

std::vector<Edge> Pdag::undirected_edges() const {
  std::vector<Edge> edges;
  for (Node node = 0; node < size(); ++node) {
    for (const Node neighbour : neighbours(node)) {
      if (node < neighbour) edges.push_back({node, neighbour});
    }
  }
  return edges;
}

void Pdag::set_arrow(Node from, Node to) {
  remove(from, to);
  insert(children_[from], to);
  insert(parents_[to], from);
}

void Pdag::set_line(Node a, Node b) {
  remove(a, b);
  insert(neighbours_[a], b);
  insert(neighbours_[b], a);
}

void Pdag::remove(Node a, Node b) {
  for (auto* lists : {&parents_, &children_, &neighbours_}) {
    erase((*lists)[a], b);
    erase((*lists)[b], a);
  }
}

bool leads_to(const Pdag& graph, Node from, Node to) {
  return closure({from}, [&](Node node, auto add) { std::ranges::for_each(graph.children(node), add); })
      .contains(to);
}

void apply_meek_rules(Pdag& graph) {
  for (std::vector<Edge> doubtful = graph.undirected_edges(); !doubtful.empty();) {
    std::vector<Edge> compelled;
    for (const auto [a, b] : doubtful) {
      const bool forward = is_compelled(graph, a, b);
      if (forward != is_compelled(graph, b, a)) compelled.push_back(forward ? Edge{a, b} : Edge{b, a});
    }
    // A new arrow bears on the edges at its ends, and by the fourth rule on those at its head's children.
    std::set<Node> touched;
    for (const auto [from, to] : compelled) {
      graph.set_arrow(from, to);
      touched.insert({from, to});
    }
    for (const Edge edge : compelled)
      touched.insert(graph.children(edge.to).begin(), graph.children(edge.to).end());
    doubtful.clear();
    for (const Node node : touched) {
      for (const Node neighbour : graph.neighbours(node)) doubtful.push_back({node, neighbour});
    }
  }
}

std::optional<Pdag> some_member(Pdag graph) {
  Pdag member = graph;
  Nodes waiting(graph.size());
  std::iota(waiting.begin(), waiting.end(), 0);
  while (!waiting.empty()) {
    const Node node = waiting.back();
    waiting.pop_back();
    if (!can_be_last(graph, node)) continue;
    Nodes others = graph.neighbours(node);
    for (const Node neighbour : others) member.set_arrow(neighbour, node);
    others.insert(others.end(), graph.parents(node).begin(), graph.parents(node).end());
    for (const Node other : others) graph.remove(other, node);
    waiting.insert(waiting.end(), others.begin(), others.end());
  }
  if (graph != Pdag(graph.size())) return std::nullopt;
  return member;
}

Pdag equivalence_class(const Pdag& dag) {
  const Nodes order = parents_first(dag);
  std::vector<std::size_t> rank(dag.size());
  for (std::size_t i = 0; i < order.size(); ++i) rank[order[i]] = i;

  Pdag result = dag;
  for (const Node node : order) {
    const Nodes& parents = dag.parents(node);
    if (parents.empty()) continue;
    const Node last = std::ranges::max(parents, {}, [&](Node parent) { return rank[parent]; });
    const auto collides = [&](Node parent) { return parent != last && !dag.has_arrow(parent, last); };
    if (std::ranges::any_of(parents, collides) || !std::ranges::includes(parents, result.parents(last)))
      continue;
    for (const Node parent : parents) {
      if (!result.has_arrow(parent, last)) result.set_line(parent, node);
    }
  }
  return result;
}

}  // namespace docalc
