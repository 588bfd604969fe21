#include <array>
#include <cmath>

#include <docalc/analysis/graph/changes.hpp>
#include <docalc/base/error.hpp>
#include <docalc/base/text.hpp>
#include <fmt/format.h>

namespace docalc {
namespace {

constexpr std::array all_roles = {Role::exposure, Role::outcome,   Role::adjusted,
                                  Role::latent,   Role::transport, Role::selection};

Node existing_node(const Graph& graph, const std::string& name) {
  if (const std::optional<Node> node = graph.find(name)) return *node;
  throw InputError(fmt::format("the graph has no variable {}", printable(name)));
}

const std::string& unused_name(const Graph& graph, const std::string& name) {
  if (trimmed(name).empty()) throw InputError("a node's name is empty");
  if (graph.find(name)) throw InputError(fmt::format("the graph has a variable {} already", printable(name)));
  return name;
}

/// A bend stays where it is, so it would not suit an edge whose end has moved.
void move_node(Diagram& diagram, Node node, Point position) {
  if (diagram.positions.contains(node) && diagram.positions.at(node) == position) return;
  const auto rounded = [](double number) { return std::round(number * 1000) / 1000; };
  diagram.positions[node] = {rounded(position.x), rounded(position.y)};
  for (auto* const bends : {&diagram.directed_bends, &diagram.bidirected_bends, &diagram.undirected_bends})
    std::erase_if(*bends, [&](const auto& bend) { return bend.first.from == node || bend.first.to == node; });
}

void remove_edge(Diagram& diagram, const Change& change) {
  const Graph& graph = diagram.graph;
  Edge edge{existing_node(graph, change.node), existing_node(graph, change.other)};
  if (change.link != Link::directed && edge.to < edge.from) std::swap(edge.from, edge.to);
  std::array edges = {graph.directed_edges(), graph.bidirected_edges(), diagram.undirected};
  if (std::erase(edges.at(static_cast<std::size_t>(change.link)), edge) == 0)
    throw InputError(fmt::format("the graph has no such edge between {} and {}", change.node, change.other));
  diagram.undirected = edges[2];
  diagram.graph = graph.with_edges(edges[0], edges[1]);
}

}  // namespace

const NodeSet& nodes_with(const Diagram& diagram, Role role) {
  const Marks& marks = diagram.graph.marks();
  return *std::array{&diagram.exposures, &diagram.outcomes, &diagram.adjusted,
                     &marks.latent,      &marks.transport,  &marks.selection}
              .at(static_cast<std::size_t>(role));
}

GraphBuilder builder_of(const Diagram& diagram, const std::vector<std::string>& names) {
  const Graph& graph = diagram.graph;
  GraphBuilder builder;
  std::vector<std::optional<GraphBuilder::Handle>> handles(graph.size());
  for (const Node node : graph.nodes()) {
    if (names[node].empty()) continue;
    const GraphBuilder::Handle handle = handles[node].emplace(builder.node(names[node]));
    if (diagram.positions.contains(node)) builder.place(handle, diagram.positions.at(node));
    if (diagram.labels.contains(node)) builder.label(handle, diagram.labels.at(node));
    for (const Role role : all_roles) builder.mark(handle, role, nodes_with(diagram, role).contains(node));
  }
  for (const auto& [variable, indicator] : diagram.recording.indicator_of()) {
    if (const auto handle = handles[indicator]; handle && handles[variable])
      builder.indicate(*handle, names[variable]);
  }
  const auto link = [&](const std::vector<Edge>& edges, Link kind, const std::map<Edge, Point>& bends) {
    for (const Edge edge : edges) {
      const auto bend = bends.contains(edge) ? std::optional(bends.at(edge)) : std::nullopt;
      if (const auto from = handles[edge.from], to = handles[edge.to]; from && to)
        builder.edge(*from, kind, *to, {}, bend);
    }
  };
  link(graph.directed_edges(), Link::directed, diagram.directed_bends);
  link(graph.bidirected_edges(), Link::bidirected, diagram.bidirected_bends);
  link(diagram.undirected, Link::undirected, diagram.undirected_bends);
  return builder;
}

Diagram changed(Diagram diagram, const Change& change) {
  using Kind = Change::Kind;
  const Graph graph = diagram.graph;
  if (change.kind == Kind::arrange) {
    diagram.positions.clear();
    diagram.directed_bends = diagram.bidirected_bends = diagram.undirected_bends = {};
    return diagram;
  }
  // While no node is left out, a node is its own handle.
  const Node node = change.kind == Kind::add ? 0 : existing_node(graph, change.node);
  if (change.kind == Kind::move) {
    move_node(diagram, node, change.position);
    return diagram;
  }
  std::vector<std::string> names = graph.names();
  if (change.kind == Kind::remove) names[node].clear();
  if (change.kind == Kind::rename && change.other != change.node)
    names[node] = unused_name(graph, change.other);
  if (change.kind == Kind::unlink) remove_edge(diagram, change);

  GraphBuilder builder = builder_of(diagram, names);
  if (change.kind == Kind::add) builder.node(unused_name(graph, change.node));
  if (change.kind == Kind::link) builder.edge(node, change.link, existing_node(graph, change.other));
  if (change.kind == Kind::unmark) builder.mark(node, change.role, false);
  if (change.kind == Kind::mark) {
    for (const Role role : all_roles) builder.mark(node, role, role == change.role);
  }
  return builder.build(Undirected::allowed);
}

std::string free_name(const Graph& graph) {
  constexpr std::string_view letters = "ABCHJKLMNQRSTVWZ";
  for (std::size_t i = 0;; ++i) {
    std::string name =
        i < letters.size() ? std::string(1, letters[i]) : fmt::format("V{}", i + 1 - letters.size());
    if (std::ranges::count(graph.names(), case_folded(name), case_folded) == 0) return name;
  }
}

}  // namespace docalc
