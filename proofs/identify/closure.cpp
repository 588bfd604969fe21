#include <algorithm>
#include <ranges>
#include <unordered_map>

#include <docalc/base/interrupt.hpp>
#include <docalc/proofs/identify/closure.hpp>

namespace docalc {
namespace {

template <class Visit>
void for_each_node(Mask nodes, Visit visit) {
  for (; nodes != 0; nodes &= nodes - 1) visit(nodes & -nodes);
}

}  // namespace

Closure::Closure(const Graph& graph, const std::vector<Shape>& distributions)
    : graph_(graph),
      indicators_(mask_of(graph.indicators())),
      table_((std::size_t{1} << (2 * graph.size())) / 64 + 1) {
  for (const Shape& distribution : distributions) {
    distributions_.push_back(SmallShape::of(distribution));
    add(distributions_.back(), Reason::algebra, 0);
  }
}

bool Closure::is_known(SmallShape term) const {
  return std::ranges::any_of(distributions_, [&](SmallShape known) {
    return term.actions == known.actions && (known.observations & ~term.observations) == 0 &&
           ((term.outcomes | (term.observations & ~known.observations)) & ~known.outcomes) == 0;
  });
}

void Closure::add(SmallShape term, Reason by, Mask first, Mask second) {
  const Mask index = graph_.index(term);
  if (contains(index)) return;
  table_[index / 64] |= std::uint64_t{1} << (index % 64);
  found_.push_back({index, by, first, second});
}

void Closure::expand(Mask index) {
  const SmallShape term = graph_.term_at(index);
  const Mask y = term.outcomes;
  const Mask x = term.actions;
  const Mask w = term.observations;
  const auto [head, tail] = graph_.open_walks(term);
  const Mask absent = graph_.all() & ~term.variables();

  // A marginal is added before the conditional that needs it.
  for_each_node(std::has_single_bit(y) ? 0 : y,
                [&](Mask z) { add({y & ~z, x, w}, Reason::marginalization, index); });
  for_each_node(std::has_single_bit(y) ? 0 : y, [&](Mask z) {
    add({z, x, w}, Reason::marginalization, index);
    add({y & ~z, x, w | z}, Reason::conditioning, index, graph_.index({z, x, w}));
  });
  for_each_node((w | absent) & ~(head | tail), [&](Mask z) { add({y, x, w ^ z}, Reason::rule_1, index); });
  for_each_node((x | w) & ~head & ~indicators_,
                [&](Mask z) { add({y, x ^ z, w ^ z}, Reason::rule_2, index); });
  for_each_node(absent & ~tail & ~indicators_, [&](Mask z) { add({y, x | z, w}, Reason::rule_3, index); });
  for_each_node(x & ~tail, [&](Mask z) {
    const SmallShape fewer{y, x & ~z, w};
    if (!contains(fewer) && (graph_.open_walks(fewer).by_tail & z) == 0) add(fewer, Reason::rule_3, index);
  });

  // Any product can be had with a later factor of one outcome.
  for_each_node(absent & ~indicators_, [&](Mask z) {
    if (const Mask later = graph_.index({z, x, w | y}); contains(later))
      add({y | z, x, w}, Reason::chain_rule, later, index);
  });
  any_subset(std::has_single_bit(y) ? w & ~indicators_ : 0, [&](Mask z) {
    if (const Mask first = graph_.index({z, x, w & ~z}); contains(first))
      add({y | z, x, w & ~z}, Reason::chain_rule, index, first);
    return false;
  });
}

bool Closure::grow(std::optional<SmallShape> goal, Budget& budget) {
  std::size_t paid = found_.size();
  while (!(goal && contains(*goal)) && !is_complete()) {
    for (; paid < found_.size(); paid += terms_per_state) {
      checkpoint();
      if (!budget.spend()) return false;
    }
    expand(found_[next_++].term);
  }
  return goal && contains(*goal);
}

PlanPtr Closure::plan(SmallShape term) const {
  std::unordered_map<Mask, PlanPtr> plans{{graph_.index(term), nullptr}};
  std::vector<const Entry*> needed;
  for (const Entry& entry : found_ | std::views::reverse) {
    if (!plans.contains(entry.term)) continue;
    needed.push_back(&entry);
    if (is_known(graph_.term_at(entry.term))) continue;
    plans[entry.first];
    plans[entry.second];
  }
  for (const Entry* const entry : needed | std::views::reverse) {
    const SmallShape own = graph_.term_at(entry->term);
    if (is_known(own)) {
      plans[entry->term] = Plan::known(own.shape());
      continue;
    }
    std::vector<PlanPtr> parts{plans[entry->first]};
    if (entry->second != 0) parts.push_back(plans[entry->second]);
    const bool continues_sum =
        entry->by == Reason::marginalization && parts[0]->steps > 0 && parts[0]->by == entry->by;
    plans[entry->term] = Plan::move(own.shape(), entry->by, continues_sum ? parts[0]->parts : parts);
  }
  return plans[graph_.index(term)];
}

}  // namespace docalc
