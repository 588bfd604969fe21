#include <docalc/analysis/equivalence.hpp>
#include <docalc/analysis/graph/structure.hpp>
#include <docalc/graph/independence.hpp>
#include <docalc/graph/projection.hpp>
#include <docalc/parser/resolve.hpp>

namespace docalc {
namespace {

NodeSet chosen_nodes(const Graph& graph, const RelativesOptions& options) {
  NodeSet nodes = named_nodes(graph, options.nodes, "nodes");
  if (nodes.empty()) throw InputError("name at least one node");
  return nodes;
}

}  // namespace

SeparatedResult separation_in(const Graph& graph, const Separation& stated) {
  constexpr std::size_t most_paths_shown = 3;
  SeparatedResult result{graph, stated};
  // A transport indicator that the claim does not name is switched off, so it confounds nothing.
  Separation claim = stated;
  claim.given |= graph.marks().transport - claim.a - claim.b;
  if (std::optional<Path> path = open_path(graph, claim)) {
    result.open_path = judged(graph, *std::move(path), claim.given);
  } else {
    result.blocked_paths = {
        [=](const Receiver<JudgedPath>& receive) { list_paths(graph, claim, false, receive); },
        most_paths_shown};
  }
  return result;
}

SeparatedResult separated(const Problem& problem, const SeparatedOptions& options) {
  const Graph graph = any_member(problem.diagram);
  SeparatedResult result = separation_in(graph, read_claim({"claim", options.claim}, graph));
  result.one_member = is_class(problem);
  return result;
}

ImpliesResult implies(const Problem& problem, const ImpliesOptions& options) {
  if (options.local && options.one_per_pair)
    throw InputError(with_options("give only one of `local` and `one_per_pair`"));
  const Graph graph = any_member(problem.diagram);
  const Implied which = options.local          ? Implied::local
                        : options.one_per_pair ? Implied::one_per_pair
                                               : Implied::all_minimal;
  const auto source = [=](const Receiver<Separation>& receive) {
    list_independencies(graph, which, receive);
  };
  return {graph, {source, options.limit}};
}

RelativesResult blanket(const Problem& problem, const RelativesOptions& options) {
  const Graph graph = any_member(problem.diagram);
  const NodeSet nodes = chosen_nodes(graph, options);
  return {graph, nodes, {{"blanket", markov_blanket(graph, nodes, graph.observed() - graph.indicators())}}};
}

RelativesResult relatives(const Problem& problem, const RelativesOptions& options) {
  const Graph& graph = directed_graph(problem);
  const NodeSet nodes = chosen_nodes(graph, options);
  const auto next = [&](std::span<const Node> (Graph::*step)(Node) const) {
    NodeSet found;
    for (const Node node : nodes) found |= NodeSet::of((graph.*step)(node));
    return found - nodes;
  };
  return {graph,
          nodes,
          {{"parents", next(&Graph::parents)},
           {"children", next(&Graph::children)},
           {"confounded", next(&Graph::siblings)},
           {"ancestors", ancestors(graph, nodes) - nodes},
           {"descendants", descendants(graph, nodes) - nodes}}};
}

DiagramResult convert(const Problem& problem, const ConvertOptions& /*options*/) { return {problem.diagram}; }

DiagramResult project(const Problem& problem, const ProjectOptions& options) {
  const Graph& graph = directed_graph(problem);
  const Diagram& whole = problem.diagram;
  const NodeSet wanted = options.keep.empty() ? graph.observed() : named_nodes(graph, options.keep, "keep");
  const NodeSet kept = wanted | graph.indicators() | whole.recording.indicators_of(wanted);
  const Renumbering numbers(kept);
  Diagram part{project(graph, kept), numbers.down(whole.exposures), numbers.down(whole.outcomes),
               numbers.down(whole.adjusted)};
  const auto keep_nodes = [&](const auto& from, auto& into) {
    for (const auto& [node, value] : from) {
      if (kept.contains(node)) into.emplace(numbers.down(node), value);
    }
  };
  const auto keep_edges = [&](const auto& from, auto& into) {
    for (const auto& [edge, bend] : from) {
      if (kept.contains(edge.from) && kept.contains(edge.to))
        into.emplace(Edge{numbers.down(edge.from), numbers.down(edge.to)}, bend);
    }
  };
  part.recording = whole.recording.down(kept);
  keep_nodes(whole.positions, part.positions);
  keep_nodes(whole.labels, part.labels);
  keep_edges(whole.directed_bends, part.directed_bends);
  keep_edges(whole.bidirected_bends, part.bidirected_bends);
  return {std::move(part)};
}

DiagramResult equivalence(const Problem& problem, const EquivalenceOptions& options) {
  const Diagram& diagram = problem.diagram;
  if (!diagram.graph.bidirected_edges().empty()) {
    throw InputError("the equivalence class of a graph with bidirected edges cannot be drawn with -> and --",
                     "Write each A <-> B as A <- U -> B, with a latent node U.");
  }
  const Graph member = any_member(diagram);
  // The arrows of a graph that is a class already, and those of transport indicators, are known.
  Pdag edges = is_class(problem) ? Pdag(diagram) : equivalence_class(Pdag(diagram));
  for (const Node indicator : member.marks().transport) {
    for (const Node child : member.children(indicator)) edges.set_arrow(indicator, child);
  }
  apply_meek_rules(edges);
  DiagramResult result{with_edges(diagram, edges)};
  if (!options.members) return result;
  const auto source = [diagram, edges](const Receiver<Diagram>& receive) {
    list_members(edges, [&](const Pdag& each) { return receive(with_edges(diagram, each)); });
  };
  result.members = {source, options.limit};
  return result;
}

DrawResult draw(const Problem& problem) { return {problem.diagram}; }

}  // namespace docalc
