#include <algorithm>

#include <docalc/graph/projection.hpp>
#include <docalc/proofs/identify/decide.hpp>
#include <docalc/proofs/identify/shrink.hpp>

namespace docalc {
namespace {

bool identifies(const Graph& graph, const NodeSet& visible, const Shape& term) {
  return !find_hedge({graph, visible}, term);
}

NodeSet minimal_among(const Graph& graph, const Shape& term, std::span<const Node> candidates) {
  return term.variables() | minimal_addition(term.variables(), candidates, [&](const NodeSet& visible) {
           return identifies(graph, visible, term);
         });
}

}  // namespace

std::vector<Node> nearest_first(const Graph& graph, const NodeSet& from, const NodeSet& candidates) {
  std::vector<Node> met = from.to_vector();
  NodeSet seen = from;
  for (std::size_t next = 0; next < met.size(); ++next) {
    for (const auto neighbours :
         {graph.children(met[next]), graph.parents(met[next]), graph.siblings(met[next])}) {
      std::ranges::copy_if(neighbours, std::back_inserter(met), [&](Node node) { return seen.insert(node); });
    }
  }
  std::erase_if(met, [&](Node node) { return !candidates.contains(node); });
  std::ranges::copy(candidates - seen, std::back_inserter(met));
  return met;
}

// Junker's QuickXplain: about k log(n / k) tests for k of n candidates.
NodeSet minimal_addition(const NodeSet& base, std::span<const Node> candidates,
                         const std::function<bool(const NodeSet&)>& passes) {
  const auto among = [&](const auto& self, const NodeSet& held, bool grew,
                         std::span<const Node> rest) -> NodeSet {
    if (grew && passes(held)) return {};
    if (rest.size() <= 1) return NodeSet::of(rest);
    const auto early = rest.first(rest.size() / 2);
    const NodeSet late = self(self, held | NodeSet::of(early), true, rest.subspan(early.size()));
    return late | self(self, held | late, !late.empty(), early);
  };
  return among(among, base, true, candidates);
}

NodeSet shrink(const ProjectionView& view, const Shape& term) {
  const Graph& graph = view.graph();
  const NodeSet own = term.variables();
  const std::vector<Node> order = nearest_first(
      graph, term.actions, view.ancestors(term.outcomes | term.observations, view.visible()) - own);

  std::size_t count = 8;
  const auto nearest = [&] { return std::span(order).first(std::min(count, order.size())); };
  while (count < order.size() && !identifies(graph, own | NodeSet::of(nearest()), term)) count *= 2;

  // Each test walks the whole graph, so with few candidates it pays to project first.
  const NodeSet enough = own | NodeSet::of(nearest());
  if (enough.size() > Renumbering::worthwhile || 2 * enough.size() > graph.size())
    return minimal_among(graph, term, nearest());
  const Renumbering numbers(enough);
  std::vector<Node> candidates;
  for (const Node node : nearest()) candidates.push_back(numbers.down(node));
  const Shape small{numbers.down(term.outcomes), numbers.down(term.actions), numbers.down(term.observations)};
  return numbers.up(minimal_among(project(graph, enough), small, candidates));
}

}  // namespace docalc
