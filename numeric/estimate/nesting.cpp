#include <algorithm>

#include <docalc/numeric/estimate/nesting.hpp>

namespace docalc {

std::optional<Symbol> obstacle_to_nesting(const Monomial& monomial) {
  for (const Symbol symbol : monomial.bound) {
    const Event event = Event::of(symbol);
    std::size_t draws = 0;
    bool rivalled = std::ranges::count(monomial.values, event) > 0;
    for (const Term& factor : monomial.factors) {
      draws += factor.outcomes.front() == event ? 1 : 0;
      for (const Event& other : only(factor.events(), {symbol.variable}))
        rivalled = rivalled || other != event;
    }
    const auto divides = [&](const Expression& divisor) { return divisor.mentions(symbol); };
    if (draws != 1 || rivalled || std::ranges::any_of(monomial.divisors, divides)) return symbol;
  }
  return std::nullopt;
}

std::optional<Nest> nest_of(const Graph& graph, const Sample& sample, const Monomial& monomial) {
  Nest nest;
  NodeSet history;
  std::vector<Term> left = monomial.factors;
  const auto split = [&](const Term& factor) {
    std::pair<NodeSet, Events> drawn_and_set;
    for (const Event& event : conditions_of(graph, factor)) {
      if (monomial.binds(event)) {
        drawn_and_set.first.insert(event.variable);
      } else {
        drawn_and_set.second.push_back(event);
      }
    }
    return drawn_and_set;
  };
  while (!left.empty()) {
    // Scores come as early as they can, and draws under one setting stay together: fewer models are needed.
    const auto lateness = [&](const Term& factor) {
      const auto [given, set] = split(factor);
      if (!given.is_subset_of(history) || !ignores(graph, factor, history)) return 3;
      if (!monomial.binds(factor.outcomes.front())) return 0;
      return sample.setting_of(set) == (nest.empty() ? Setting() : nest.back().setting) ? 1 : 2;
    };
    const auto next = std::ranges::min_element(left, {}, lateness);
    const auto [given, set] = split(*next);
    const Event outcome = next->outcomes.front();
    const bool is_density =
        outcome.value.kind == Value::Kind::constant && !sample[outcome.variable].is_discrete();
    if (lateness(*next) == 3 || !sample.is_discrete(variables(set)) || is_density) return std::nullopt;
    left.erase(next);
    const Setting setting = sample.setting_of(set);
    if (!monomial.binds(outcome)) {
      nest.push_back({setting, {}, {outcome}, given});
      continue;
    }
    if (nest.empty() || nest.back().drawn.empty() || nest.back().setting != setting)
      nest.push_back({setting});
    nest.back().drawn.insert(outcome.variable);
    history.insert(outcome.variable);
  }
  return nest;
}

}  // namespace docalc
