#include <algorithm>
#include <tuple>

#include <docalc/base/hash.hpp>
#include <docalc/symbolic/term.hpp>

namespace docalc {
namespace {

Events filtered(const Events& events, const NodeSet& variables, bool inside) {
  Events kept;
  std::ranges::copy_if(events, std::back_inserter(kept),
                       [&](const Event& event) { return variables.contains(event.variable) == inside; });
  return kept;
}

Events plain_events(const NodeSet& variables) {
  Events events;
  for (const Node variable : variables) events.push_back({variable});
  return events;
}

}  // namespace

bool Event::operator==(const Event& other) const {
  return variable == other.variable && value == other.value && world == other.world;
}

std::strong_ordering Event::operator<=>(const Event& other) const {
  if (const auto order = variable <=> other.variable; order != 0) return order;
  const auto order = std::lexicographical_compare_three_way(world.begin(), world.end(), other.world.begin(),
                                                            other.world.end());
  return order != 0 ? order : value <=> other.value;
}

NodeSet variables(const Events& events) {
  NodeSet found;
  for (const Event& event : events) found.insert(event.variable);
  return found;
}

Events events_of(const std::vector<Symbol>& symbols) {
  Events events;
  std::ranges::transform(symbols, std::back_inserter(events), Event::of);
  return events;
}

Events only(const Events& events, const NodeSet& variables) { return filtered(events, variables, true); }
Events without(const Events& events, const NodeSet& variables) { return filtered(events, variables, false); }

Events joined(Events a, const Events& b) {
  a.insert(a.end(), b.begin(), b.end());
  if (!std::ranges::is_sorted(a)) std::ranges::sort(a);
  return a;
}

Term Term::of(const Shape& shape) {
  return {plain_events(shape.outcomes), plain_events(shape.actions), plain_events(shape.observations)};
}

Events Term::events() const {
  Events all = outcomes;
  all.insert(all.end(), actions.begin(), actions.end());
  all.insert(all.end(), observations.begin(), observations.end());
  return all;
}

bool Term::is_counterfactual() const {
  const auto any_world = [](const Events& events) {
    return std::ranges::any_of(events, [](const Event& event) { return !event.world.empty(); });
  };
  return any_world(outcomes) || any_world(actions) || any_world(observations);
}

}  // namespace docalc

std::size_t std::hash<docalc::Shape>::operator()(const docalc::Shape& shape) const {
  return docalc::mix(docalc::mix(shape.outcomes.hash(), shape.actions.hash()), shape.observations.hash());
}
