#include <algorithm>
#include <numeric>

#include <docalc/base/error.hpp>
#include <docalc/base/limits.hpp>
#include <docalc/base/text.hpp>
#include <docalc/graph/builder.hpp>
#include <fmt/format.h>

namespace docalc {
namespace {

unsigned flag(Role role) { return 1U << static_cast<unsigned>(role); }

}  // namespace

GraphBuilder::Handle GraphBuilder::node(std::string_view name, Span span) {
  if (const auto found = handles_.find(name); found != handles_.end()) return found->second;
  if (trimmed(name).empty()) refuse(span, "a node's name is empty");
  if (printable(name) != name)
    refuse(span, "a node's name holds a control character, such as a tab or a line break");
  const auto handle = static_cast<Handle>(nodes_.size());
  handles_.emplace(name, handle);
  nodes_.push_back({std::string(name), span});
  return handle;
}

void GraphBuilder::edge(Handle from, Link link, Handle to, Span span, std::optional<Point> bend) {
  if (edges_.size() == limits::edges)
    refuse(span, fmt::format("the graph has more edges than the limit of {}", limits::edges));
  if (from == to && link != Link::directed)
    refuse(span, fmt::format("this edge joins {} to itself", nodes_[from].name));
  edges_.push_back({from, to, link, span});
  if (bend) bends_.emplace_back(edges_.back(), *bend);
}

void GraphBuilder::mark(Handle node, Role role) { nodes_[node].roles |= flag(role); }

Diagram GraphBuilder::build(Undirected undirected) const {
  std::vector<Handle> handles(nodes_.size());
  std::iota(handles.begin(), handles.end(), 0);
  std::ranges::sort(handles,
                    [&](Handle a, Handle b) { return natural_less(nodes_[a].name, nodes_[b].name); });

  Diagram diagram;
  Marks marks;
  std::vector<Node> number(nodes_.size());
  std::vector<std::string> names;
  names.reserve(nodes_.size());
  const std::pair<Role, NodeSet*> holders[] = {
      {Role::exposure, &diagram.exposures}, {Role::outcome, &diagram.outcomes},
      {Role::adjusted, &diagram.adjusted},  {Role::latent, &marks.latent},
      {Role::transport, &marks.transport},  {Role::selection, &marks.selection}};
  for (Node node = 0; node < handles.size(); ++node) {
    const NodeEntry& entry = nodes_[handles[node]];
    number[handles[node]] = node;
    names.push_back(entry.name);
    for (const auto& [role, holder] : holders) {
      if ((entry.roles & flag(role)) != 0) holder->insert(node);
    }
    if (entry.position) diagram.positions.emplace(node, *entry.position);
    if (!entry.label.empty()) diagram.labels.emplace(node, entry.label);
  }

  std::vector<Edge> directed;
  std::vector<Edge> bidirected;
  for (const EdgeEntry& edge : edges_) {
    if (edge.link == Link::undirected && undirected == Undirected::allowed) {
      const auto [from, to] = std::minmax(number[edge.from], number[edge.to]);
      diagram.undirected.push_back({from, to});
      continue;
    }
    if (edge.link == Link::undirected) {
      const std::string &a = nodes_[edge.from].name, &b = nodes_[edge.to].name;
      refuse(
          edge.span, fmt::format("the edge between {} and {} is undirected", a, b),
          fmt::format("Write {0} -> {1} or {0} <- {1} for a cause, or {0} <-> {1} for a hidden common cause.",
                      a, b));
    }
    (edge.link == Link::directed ? directed : bidirected).push_back({number[edge.from], number[edge.to]});
  }
  for (const auto& [edge, bend] : bends_) {
    const Node from = number[edge.from];
    const Node to = number[edge.to];
    if (edge.link == Link::directed) diagram.directed_bends[{from, to}] = bend;
    const Edge ends{std::min(from, to), std::max(from, to)};
    if (edge.link == Link::bidirected) diagram.bidirected_bends[ends] = bend;
    if (edge.link == Link::undirected) diagram.undirected_bends[ends] = bend;
  }
  std::ranges::sort(diagram.undirected);
  diagram.undirected.erase(std::ranges::unique(diagram.undirected).begin(), diagram.undirected.end());

  try {
    diagram.graph = Graph(std::move(names), std::move(directed), std::move(bidirected), std::move(marks));
  } catch (CycleError& error) {
    for (Node& node : error.cycle) node = handles[node];
    refuse_cycle(error.cycle);
  }
  check_marks(diagram.graph, handles);
  return diagram;
}

void GraphBuilder::check_marks(const Graph& graph, const std::vector<Handle>& handles) const {
  const Marks& marks = graph.marks();
  for (const Node node : (marks.latent & graph.indicators()) | (marks.transport & marks.selection)) {
    refuse(nodes_[handles[node]].span,
           fmt::format("{} can be only one of latent, transport and selection", graph.name(node)));
  }
  for (const Node node : marks.transport) {
    if (graph.parents(node).empty() && graph.siblings(node).empty()) continue;
    refuse(nodes_[handles[node]].span,
           fmt::format("an edge points into the transport indicator {}", graph.name(node)),
           "A transport indicator only points at the variables whose mechanisms differ between populations.");
  }
}

void GraphBuilder::refuse(Span span, const std::string& cause, const std::string& help) const {
  if (source_) throw InputError({*source_, span}, cause, help);
  throw InputError(cause, help);
}

void GraphBuilder::refuse_cycle(const std::vector<Handle>& cycle) const {
  constexpr std::size_t most_named = 20;
  std::unordered_map<Handle, Handle> next;
  std::vector<std::string_view> names;
  for (std::size_t i = 0; i < cycle.size(); ++i) {
    next[cycle[i]] = cycle[(i + 1) % cycle.size()];
    if (i <= most_named) names.push_back(i < most_named ? std::string_view(nodes_[cycle[i]].name) : "...");
  }
  const auto closing = std::find_if(edges_.rbegin(), edges_.rend(), [&](const EdgeEntry& edge) {
    return edge.link == Link::directed && next.contains(edge.from) && next[edge.from] == edge.to;
  });
  refuse(closing->span,
         fmt::format("the graph has a cycle: {} -> {}", fmt::join(names, " -> "), names.front()),
         "Remove one of these arrows. For feedback over time, give each time its own node.");
}

}  // namespace docalc
