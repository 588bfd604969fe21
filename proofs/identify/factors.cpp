#include <algorithm>
#include <stdexcept>
#include <unordered_map>

#include <docalc/proofs/identify/factors.hpp>

namespace docalc {

PlanPtr by_rules_to(const Graph& graph, const Shape& term, const PlanPtr& rest) {
  if (!rest) return nullptr;
  if (const auto moves = route(graph, term, rest->shape)) return Plan::after(term, *moves, rest);
  // Between two equal terms there is always a way through the forms in which all that can be is an action.
  const auto acting = [&](const Shape& shape) {
    const NodeSet moved = exchangeable(graph, shape);
    return Shape{shape.outcomes, shape.actions | moved, shape.observations - moved};
  };
  for (const Shape& middle : {acting(term), acting(rest->shape), reduced(graph, term)}) {
    const bool is_progress = middle != term && middle != rest->shape;
    if (is_progress) return by_rules_to(graph, term, by_rules_to(graph, middle, rest));
  }
  throw std::logic_error("no rules join two terms that ID takes as equal");
}

PlanPtr from_factors(const Shape& term, std::vector<PlanPtr> factors) {
  const Shape& last = factors.back()->shape;
  const Shape joint{(last.outcomes | last.observations) - term.observations, term.actions, term.observations};
  if (factors.size() > 1 && last.outcomes == term.outcomes) {
    const PlanPtr given = factors.back();
    factors.pop_back();
    const Shape weights{joint.outcomes - term.outcomes, term.actions, term.observations};
    return Plan::move(term, Reason::total_probability, {given, from_factors(weights, std::move(factors))});
  }
  std::ranges::reverse(factors);
  PlanPtr product =
      factors.size() == 1 ? factors.front() : Plan::move(joint, Reason::chain_rule, std::move(factors));
  return joint == term ? product : Plan::move(term, Reason::marginalization, {product});
}

PlanPtr by_ratio(const Shape& term, const PieceMaker& plan) {
  PlanPtr top = plan({term.outcomes | term.observations, term.actions});
  PlanPtr bottom = top ? plan({term.observations, term.actions}) : nullptr;
  return bottom ? Plan::move(term, Reason::conditioning, {std::move(top), std::move(bottom)}) : nullptr;
}

PlanPtr by_districts(const Shape& term, const ProjectionView& view, const PieceMaker& at_once,
                     const PieceMaker& plan) {
  const NodeSet causes =
      view.ancestors(term.outcomes, view.visible() - term.actions - view.graph().marks().transport);
  std::unordered_map<Node, Node> leader;
  for (const std::vector<Node>& district : view.districts(causes)) {
    for (const Node node : district) leader[node] = district.front();
  }
  std::vector<NodeSet> runs;
  for (const Node node : view.order_by_district(causes)) {
    if (runs.empty() || leader[runs.back().front()] != leader[node]) runs.emplace_back();
    runs.back().insert(node);
  }

  std::vector<PlanPtr> factors;
  NodeSet earlier;
  for (const NodeSet& run : runs) {
    PlanPtr longer;
    if (!factors.empty()) {
      const Shape& last = factors.back()->shape;
      longer = at_once({last.outcomes | run, term.actions, last.observations});
    }
    if (longer) factors.pop_back();
    factors.push_back(longer ? longer : plan({run, term.actions, earlier}));
    if (!factors.back()) return nullptr;
    earlier |= run;
  }
  return from_factors(term, std::move(factors));
}

}  // namespace docalc
