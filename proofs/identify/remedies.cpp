#include <algorithm>
#include <numeric>

#include <docalc/base/text.hpp>
#include <docalc/proofs/identify/identifier.hpp>
#include <docalc/proofs/identify/remedies.hpp>
#include <docalc/proofs/identify/shrink.hpp>
#include <docalc/symbolic/print.hpp>
#include <fmt/core.h>

namespace docalc {
namespace {

/// Whether a complete algorithm says yes, or else a plan is found without a search.
bool is_identifiable(const Graph& graph, const Knowledge& knowledge, const Expression& query) {
  Identifier identifier(graph, knowledge, 0);
  const NodeSet variables = graph.observed() - graph.indicators();
  const bool complete = std::ranges::all_of(knowledge.distributions, [&](const Shape& known) {
    return (known.outcomes | known.actions) == variables &&
           known.observations.is_subset_of(graph.marks().transport);
  });
  const auto has_plan = [&](const Expression& term) {
    const Shape shape = term.term().shape();
    if (complete && !shape.variables().intersects(graph.indicators())) return !identifier.refute(shape);
    return std::holds_alternative<PlanPtr>(identifier.plan(shape));
  };
  return std::ranges::all_of(terms_of(query), [&](const Expression& term) {
    if (!term.term().is_counterfactual()) return has_plan(term);
    Chain chain(Kernel(graph), term);
    return !identifier.remove_worlds(chain) && std::ranges::all_of(terms_of(chain.last()), has_plan);
  });
}

/// Sets of candidates that help: single ones, or else one minimal set.
std::vector<NodeSet> least_helping(const std::vector<Node>& candidates,
                                   const std::function<bool(const NodeSet&)>& helps) {
  constexpr std::size_t most_listed = 5;
  constexpr std::size_t most_tried = 40;
  std::vector<NodeSet> found;
  for (std::size_t i = 0; i < std::min(candidates.size(), most_tried) && found.size() < most_listed; ++i) {
    if (helps({candidates[i]})) found.push_back({candidates[i]});
  }
  if (!found.empty() || candidates.size() < 2) return found;
  if (auto several = least_passing({}, candidates, helps)) found.push_back(*std::move(several));
  return found;
}

struct Case {
  const Graph& graph;
  const Knowledge& knowledge;
  const Expression& query;
  NodeSet outcomes;
  NodeSet treatments;
  NodeSet relevant;

  std::vector<Node> nearest(const NodeSet& nodes) const {
    return nearest_first(graph, treatments, nodes & relevant);
  }
};

void add_measurements(const Case& blocked, std::vector<Remedy>& remedies) {
  const Graph& graph = blocked.graph;
  const auto helps = [&](const NodeSet& measured) {
    Marks marks = graph.marks();
    marks.latent -= measured;
    Knowledge more = blocked.knowledge;
    for (Shape& known : more.distributions) known.outcomes |= measured;
    return is_identifiable(graph.with_marks(marks), more, blocked.query);
  };
  for (const NodeSet& nodes : least_helping(blocked.nearest(graph.marks().latent), helps)) {
    remedies.push_back({Remedy::Kind::measure, "measure " + listed(graph.names(nodes))});
  }
}

void add_experiments(const Case& blocked, std::vector<Remedy>& remedies) {
  const Graph& graph = blocked.graph;
  const NodeSet variables = graph.observed() - graph.indicators();
  const auto helps = [&](const NodeSet& actions) {
    Knowledge more = blocked.knowledge;
    more.distributions.push_back({variables - actions, actions});
    return is_identifiable(graph, more, blocked.query);
  };
  if (helps({}))
    return remedies.push_back(
        {Remedy::Kind::measure, "measure all variables together in the target population"});
  // An experiment on more can tell less, so where none on a single variable helps, start from the treatments.
  std::vector<NodeSet> found = least_helping(blocked.nearest(variables - blocked.outcomes), helps);
  if (found.empty() || found.front().size() > blocked.treatments.size()) {
    if (auto own = least_passing({}, (blocked.treatments & variables).to_vector(), helps))
      found = {*std::move(own)};
  }
  for (const NodeSet& nodes : found)
    remedies.push_back({Remedy::Kind::experiment, "run an experiment on " + listed(graph.names(nodes))});
}

void add_edges(const Case& blocked, std::vector<Remedy>& remedies) {
  const Graph& graph = blocked.graph;
  // Confounding comes first, since ruling out the effect itself is seldom what is wanted.
  std::vector<std::pair<Edge, bool>> edges;
  NodeSet done;
  for (const Node node : blocked.nearest(graph.nodes())) {
    for (const Node other : graph.siblings(node)) {
      if (blocked.relevant.contains(other) && !done.contains(other))
        edges.push_back({{std::min(node, other), std::max(node, other)}, true});
    }
    done.insert(node);
  }
  for (const bool hidden : {true, false}) {
    for (const Node node : blocked.nearest(hidden ? graph.marks().latent : graph.observed())) {
      for (const Node child : graph.children(node)) {
        if (blocked.relevant.contains(child)) edges.push_back({{node, child}, false});
      }
    }
  }
  const std::array<std::vector<Edge>, 2> all{graph.directed_edges(), graph.bidirected_edges()};
  const auto helps = [&](const NodeSet& removed) {
    auto kept = all;
    for (const Node index : removed) std::erase(kept.at(edges[index].second ? 1 : 0), edges[index].first);
    return is_identifiable({graph.names(), std::move(kept[0]), std::move(kept[1]), graph.marks()},
                           blocked.knowledge, blocked.query);
  };
  for (const NodeSet& removed : least_helping(NodeSet::first(edges.size()).to_vector(), helps)) {
    std::vector<std::string> names;
    for (const Node index : removed) {
      const auto& [edge, bidirected] = edges[index];
      names.push_back(fmt::format("{} {} {}", quoted_if_needed(graph.name(edge.from)),
                                  bidirected ? "<->" : "->", quoted_if_needed(graph.name(edge.to))));
    }
    remedies.push_back({Remedy::Kind::rule_out, "rule out " + listed(names)});
  }
}

}  // namespace

std::vector<Remedy> find_remedies(const Graph& graph, const Knowledge& knowledge, const Expression& query) {
  Case blocked{graph, knowledge, query};
  NodeSet named;
  for (const Expression& term : terms_of(query)) {
    blocked.outcomes |= variables(term.term().outcomes);
    blocked.treatments |= variables(term.term().actions);
    for (const Event& event : term.term().events()) blocked.treatments |= variables(event.world);
    named |= term.term().shape().variables();
  }
  blocked.relevant = ancestors(graph, named | graph.marks().selection);
  std::vector<Remedy> remedies;
  add_measurements(blocked, remedies);
  add_experiments(blocked, remedies);
  add_edges(blocked, remedies);
  return remedies;
}

}  // namespace docalc
