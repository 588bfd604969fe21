#include <algorithm>
#include <stdexcept>

#include <docalc/base/interrupt.hpp>
#include <docalc/graph/separator.hpp>
#include <docalc/proofs/identify/decide.hpp>
#include <docalc/proofs/identify/planner.hpp>
#include <docalc/proofs/identify/search.hpp>
#include <docalc/proofs/identify/shrink.hpp>

namespace docalc {
namespace {

constexpr std::size_t any_length = SIZE_MAX;

/// The term as a marginal of the product of the factors, which are the chain rule's, first block first.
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
  const PlanPtr product =
      factors.size() == 1 ? factors.front() : Plan::move(joint, Reason::chain_rule, std::move(factors));
  return joint == term ? product : Plan::move(term, Reason::marginalization, {product});
}

}  // namespace

PlanPtr Planner::plan(const Shape& term, const NodeSet& visible) {
  if (term.actions.empty()) return Plan::known(term);
  if (const auto found = planned_.find(term); found != planned_.end()) return found->second;
  checkpoint();

  PlanPtr best;
  if (const NodeSet ancestral = ancestors(graph_, term.variables()) & visible;
      ancestral.size() <= searchable_nodes) {
    best = by_search(term, ancestral, any_length);
  }
  if (!best) best = by_shortcut(term, visible);
  if (!best) best = in_minimal_view(term, visible);
  return planned_[term] = best;
}

PlanPtr Planner::joined(const Shape& term, const PlanPtr& rest) const {
  if (const auto moves = route(graph_, term, rest->shape)) return Plan::after(term, *moves, rest);
  // Between two equal terms there is always a way through the forms in which all that can be is an action.
  const auto acting = [&](const Shape& shape) {
    const NodeSet moved = exchangeable(graph_, shape);
    return Shape{shape.outcomes, shape.actions | moved, shape.observations - moved};
  };
  const Shape middle = acting(term) == term ? acting(rest->shape) : acting(term);
  if (middle == term || middle == rest->shape)
    throw std::logic_error("no rules join two terms that ID takes as equal");
  return joined(term, joined(middle, rest));
}

PlanPtr Planner::by_rules(const Shape& term) {
  const Shape least = reduced(graph_, term);
  const Shape lean{term.outcomes, {}, least.actions | least.observations};
  if (!route(graph_, least, lean)) return nullptr;

  PlanPtr best = joined(term, Plan::known(lean));
  for (const NodeSet& observations :
       {term.observations | lean.observations, term.observations | term.actions}) {
    const Shape known{term.outcomes, {}, observations};
    if (best->steps <= 1 || known == lean) continue;
    const auto moves = route(graph_, term, known);
    if (moves && moves->size() < best->steps) best = Plan::after(term, *moves, Plan::known(known));
  }
  return best;
}

PlanPtr Planner::by_adjustment(const Shape& term, const NodeSet& visible) {
  const NodeSet causes = term.actions & reduced(graph_, term).actions;
  const Separation back_doors{term.outcomes, causes, term.observations, Cut{.out_of = causes}};
  const auto set =
      minimal_separator(graph_, back_doors, visible - descendants(graph_, causes) - term.actions);
  if (!set || set->empty()) return nullptr;
  PlanPtr given = by_rules({term.outcomes, term.actions, term.observations | *set});
  PlanPtr weights = given ? by_rules({*set, term.actions, term.observations}) : nullptr;
  return weights ? Plan::move(term, Reason::total_probability, {std::move(given), std::move(weights)})
                 : nullptr;
}

PlanPtr Planner::by_shortcut(const Shape& term, const NodeSet& visible) {
  const PlanPtr direct = by_rules(term);
  return direct ? direct : by_adjustment(term, visible);
}

PlanPtr Planner::by_search(const Shape& term, const NodeSet& kept, std::size_t most_steps) {
  if (budget_.left() == 0) return nullptr;
  const Renumbering numbers(kept);
  const PlanPtr found = shortest_plan(project(graph_, kept), down(numbers, term), most_steps, budget_);
  return found ? up(numbers, found) : nullptr;
}

PlanPtr Planner::in_minimal_view(const Shape& term, const NodeSet& visible) {
  const Shape least = reduced(graph_, term);
  const NodeSet kept = shrink({graph_, visible}, least);
  const NodeSet with_own = kept | term.variables();
  if (with_own.size() <= searchable_nodes) {
    if (PlanPtr found = by_search(term, with_own, any_length)) return found;
  }
  if (least != term) return joined(term, plan(least, kept));
  if (kept.size() > Renumbering::worthwhile || 2 * kept.size() > graph_.size())
    return construct(term, {graph_, kept});

  const Renumbering numbers(kept);
  const Graph small = project(graph_, kept);
  return up(numbers, Planner(small, budget_).construct(down(numbers, term), ProjectionView(small)));
}

/// The term is a reduced one.
PlanPtr Planner::construct(const Shape& term, const ProjectionView& view) {
  if (!term.observations.empty()) {
    return Plan::move(term, Reason::conditioning,
                      {plan({term.outcomes | term.observations, term.actions}, view.visible()),
                       plan({term.observations, term.actions}, view.visible())});
  }
  const NodeSet causes = view.ancestors(term.outcomes, view.visible() - term.actions);
  if (const PlanPtr sequential = by_g_formula(term, view)) return sequential;
  if (view.districts(causes).size() > 1) return by_districts(term, view);
  if (causes == term.outcomes) return by_enclosing_district(term, view);
  return Plan::move(term, Reason::marginalization, {plan({causes, term.actions}, view.visible())});
}

/// One factor for all that lies between one action and the next.
PlanPtr Planner::by_g_formula(const Shape& term, const ProjectionView& view) {
  const NodeSet causes = view.ancestors(term.outcomes, view.visible() - term.actions);
  std::vector<PlanPtr> factors;
  NodeSet earlier;
  for (const NodeSet& layer : view.alternating_layers(term.actions, causes | term.actions)) {
    if (!layer.intersects(causes)) continue;
    factors.push_back(by_rules({layer, term.actions, earlier}));
    if (!factors.back()) return nullptr;
    earlier |= layer;
  }
  return from_factors(term, std::move(factors));
}

/// The chain rule over the outcomes' causes, so that each factor is the Q of a district or a conditional of
/// one. Neighbouring factors stay together where the rules alone bring them to a known term.
PlanPtr Planner::by_districts(const Shape& term, const ProjectionView& view) {
  const NodeSet causes = view.ancestors(term.outcomes, view.visible() - term.actions);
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
      longer = by_rules({last.outcomes | run, term.actions, last.observations});
    }
    if (longer) factors.pop_back();
    factors.push_back(longer ? longer : plan({run, term.actions, earlier}, view.visible()));
    earlier |= run;
  }
  return from_factors(term, std::move(factors));
}

/// Q[C] from Q[T], for the smallest T on the way from the joint down to C (Tian and Pearl 2002). C is a
/// district among its own ancestors in T, so each of its factors is a conditional of Q[T].
PlanPtr Planner::by_enclosing_district(const Shape& term, const ProjectionView& view) {
  const NodeSet& own = term.outcomes;
  NodeSet enclosing = view.visible();
  NodeSet ancestral = view.ancestors(own, enclosing);
  for (NodeSet smaller = view.district(own, ancestral); smaller != own;
       smaller = view.district(own, ancestral)) {
    if (smaller == enclosing) throw std::logic_error("the term is not identifiable");
    enclosing = smaller;
    ancestral = view.ancestors(own, enclosing);
  }

  const Shape district{enclosing, view.parents(enclosing)};
  std::vector<PlanPtr> factors;
  NodeSet earlier;
  for (const NodeSet& layer : view.alternating_layers(own, ancestral)) {
    if (!layer.intersects(own)) continue;
    const Shape factor{layer, term.actions, earlier};
    PlanPtr found = by_shortcut(factor, view.visible());
    if (!found) {
      const Shape least = reduced(graph_, factor);
      const Shape conditional{layer, district.actions, (least.actions | least.observations) & enclosing};
      found = joined(factor, within_district(conditional, district, view.visible()));
    }
    factors.push_back(found);
    earlier |= layer;
  }
  return from_factors(term, std::move(factors));
}

/// A marginal or a conditional of the district's Q.
PlanPtr Planner::within_district(const Shape& term, const Shape& district, const NodeSet& visible) {
  if (term == district) return plan(district, visible);
  if (PlanPtr found = by_shortcut(term, visible)) return found;
  if (term.observations.empty()) return Plan::move(term, Reason::marginalization, {plan(district, visible)});
  return Plan::move(term, Reason::conditioning,
                    {within_district({term.outcomes | term.observations, term.actions}, district, visible),
                     within_district({term.observations, term.actions}, district, visible)});
}

}  // namespace docalc
