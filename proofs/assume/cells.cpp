#include <algorithm>
#include <set>

#include <docalc/base/sorted.hpp>
#include <docalc/proofs/assume/cells.hpp>
#include <docalc/proofs/check/provers.hpp>
#include <docalc/proofs/kernel/worlds.hpp>
#include <docalc/symbolic/normal_form.hpp>
#include <docalc/symbolic/traversal.hpp>

namespace docalc {
namespace {

/// A variable with more declared values is treated as if it had any.
constexpr std::size_t most_written_out = 12;

void collect_values(const Events& events, std::map<Node, std::set<Value>>& values) {
  for (const Event& event : events) {
    if (!event.is_random()) values[event.variable].insert(event.value);
    collect_values(event.world, values);
  }
}

/// Tells which of some events is about a variable, however the two are spelt.
class Locator {
 public:
  Locator(const Graph& graph, const Events& events) : worlds_({graph, graph.nodes()}), events_(events) {
    worlds_.assume(events);
  }

  /// The variable with the value that it has among the events, if any. One with a value must have that.
  std::optional<Event> find(const Event& variable) {
    for (const Event& event : events_) {
      if (is_about(event, variable) && (variable.is_random() || variable.value == event.value))
        return variable.at(event.value);
    }
    return std::nullopt;
  }

  bool is_about(const Event& event, const Event& variable) {
    return event.variable == variable.variable && worlds_.locate(event) == worlds_.locate(variable);
  }

 private:
  WorldGraph worlds_;
  const Events& events_;
};

Node last_of(const Graph& graph, const Events& events) { return graph.in_order(variables(events)).back(); }

}  // namespace

std::vector<Substitution> ways_to_match(const Expression& pattern, const Events& events) {
  constexpr std::size_t most_ways = 64;
  std::map<Node, std::set<Value>> values;
  collect_values(events, values);
  std::vector<Substitution> ways(1);
  for (const Symbol symbol : pattern.free_symbols()) {
    if (!values.contains(symbol.variable) || ways.size() > most_ways) continue;
    std::vector<Substitution> longer;
    for (const Substitution& way : ways) {
      for (const Value& value : values[symbol.variable]) longer.emplace_back(way)[symbol] = value;
    }
    ways = std::move(longer);
  }
  return ways;
}

Theorem rewrite_terms(const Kernel& kernel, const Expression& whole,
                      const std::function<std::optional<Theorem>(const Term&)>& change) {
  return rewrite_all(kernel, whole, [&](const Expression& part, const std::vector<Symbol>& /*bound*/) {
    return part.is(Expression::Kind::term) ? change(part.term()) : std::nullopt;
  });
}

Cells::Cells(Workbench& bench, const PremiseRules& rules, Assumed allowed, NodeSet set)
    : bench_(bench), kernel_(rules.kernel()), rules_(rules), allowed_(allowed), set_(std::move(set)) {}

template <class Claim>
std::vector<std::pair<std::size_t, const Claim*>> Cells::claims() const {
  std::vector<std::pair<std::size_t, const Claim*>> found;
  for (std::size_t i = 0; i < rules_.premises().assumptions.size(); ++i) {
    const auto* const claim = std::get_if<Claim>(&rules_.premises().assumptions[i].claim);
    if (allowed_[i] && claim != nullptr) found.emplace_back(i, claim);
  }
  return found;
}

bool Cells::has_few_values(Node variable) const {
  const std::size_t count = rules_.premises().domains.values(variable).size();
  return count > 0 && count <= most_written_out;
}

std::optional<Theorem> Cells::written_out(const Expression& sum) {
  const auto symbol =
      std::ranges::find_if(sum.bound(), [&](Symbol own) { return has_few_values(own.variable); });
  if (symbol == sum.bound().end()) return std::nullopt;
  const Theorem once = bench_.note(Reason::declared_values, rules_.written_out(sum, *symbol));
  bench_.spend_on(once.right());
  const auto further = written_out(once.right());
  return further ? bench_.then(once, *further) : once;
}

Theorem Cells::restated(const Events& events, const Events& others) {
  if (events == others) return kernel_.reflexivity(Expression::term({events}));
  return bench_.note(Reason::consistency, WorldRules(kernel_).consistency({events}, {others}));
}

Theorem Cells::summed_over(const Events& events, Events variables) {
  Events all = events;
  for (Event& variable : variables) {
    const Expression so_far = Expression::term({joined(all, {variable})});
    variable.value =
        Value::symbol(fresh_symbol(variable.variable, [&](Symbol s) { return so_far.mentions(s); }).primes);
    all.push_back(variable);
  }
  const Theorem summed =
      bench_.note(Reason::marginalization, kernel_.marginalization({events}, joined(variables, {})));
  const auto added = written_out(summed.right());
  return added ? bench_.then(summed, *added) : summed;
}

/// P(a, b, c) = P(a, c) P(b, c) / P(c), from P(a | b, c) = P(a | c).
Theorem Cells::split(const Events& events, const Theorem& independence) {
  const Term& with = independence.left().term();
  const Term& without = independence.right().term();
  const Theorem chained_up = chain_rule(kernel_, {events}, {with.observations, with.outcomes});
  Theorem factor = bench_.note(Reason::independence, independence);
  if (!without.observations.empty())
    factor = bench_.then(factor, kernel_.conditioning(without, without.observations));
  return bench_.then(
      chained_up, product_of(kernel_, {factor, kernel_.reflexivity(Expression::term({with.observations}))}));
}

std::optional<Theorem> Cells::impossible(const Events& events) {
  if (WorldGraph worlds({bench_.graph(), bench_.graph().nodes()}); contradict(worlds.assume(events)))
    return bench_.note(Reason::consistency, WorldRules(kernel_).contradiction({events}));
  for (const auto& [index, relation] : claims<UnitRelation>()) {
    Locator locator(bench_.graph(), events);
    for (const Substitution& values : ways_to_match(relation->comparison, events)) {
      const Expression comparison = substitute(relation->comparison, values);
      const Events variables = random_values_in(comparison);
      if (!std::ranges::all_of(variables,
                               [&](const Event& variable) { return locator.find(variable).has_value(); }))
        continue;
      Events wider = events;
      const Expression holds = with_values_for_random(comparison, [&](const Event& variable) {
        return wider.emplace_back(*locator.find(variable)).value;
      });
      if (normal_form(holds) != Expression::number("0")) continue;
      wider = distinct(std::move(wider));
      const Theorem weighed = rules_.relation(index, values, wider);
      const Theorem zero = bench_.then(weighed, kernel_.normalization(weighed.right()));
      const Theorem assumed = bench_.note(Reason::assumption, zero);
      return bench_.then(restated(events, wider), assumed);
    }
  }
  return std::nullopt;
}

std::optional<Theorem> Cells::by_stated_independence(const Events& events, std::size_t index,
                                                     const Substitution& values) {
  const auto& claim = std::get<Independence>(rules_.premises().assumptions[index].claim);
  Locator locator(bench_.graph(), events);
  Events rest = events;
  Events missing;
  const auto take = [&](const Events& variables) {
    Events found;
    for (const Event& variable : substitute(variables, values)) {
      const std::optional<Event> own = locator.find(variable);
      if (own &&
          std::erase_if(rest, [&](const Event& event) { return locator.is_about(event, variable); }) > 0)
        found.push_back(*own);
      if (!own && &variables == &claim.given) missing.push_back(variable);
    }
    return joined(std::move(found), {});
  };
  const Events given = take(claim.given);
  Events a = take(claim.a);
  Events b = take(claim.b);
  if (!rest.empty() || a.empty() || b.empty() || !std::ranges::all_of(missing, &Event::is_random))
    return std::nullopt;
  if (!missing.empty()) return summed_over(events, missing);
  if (variables(b).contains(last_of(bench_.graph(), joined(a, b)))) std::swap(a, b);
  const Theorem independence = rules_.independence(index, values, {a, {}, joined(b, given)}, b);
  const Events all = joined(joined(a, b), given);
  const Theorem same = restated(events, all);
  return bench_.then(same, split(all, independence));
}

/// Spells each event with values for its inputs. Where one has none, it sums over that instead.
std::optional<Theorem> Cells::as_responses(const Events& events) {
  const Graph& graph = bench_.graph();
  WorldGraph worlds({graph, graph.nodes()});
  worlds.assume(events);
  Events responses;
  for (const Event& event : events) {
    if (const WorldGraph::Input own = worlds.locate(event); std::holds_alternative<Value>(own)) {
      if (own != WorldGraph::Input(event.value)) responses.push_back(event);
      continue;
    }
    const auto [inputs, is_new] = inputs_.try_emplace(event.variable);
    if (is_new)
      inputs->second = ProjectionView(graph, set_ | NodeSet{event.variable}).parents({event.variable});
    Events world;
    for (const Node input : inputs->second) {
      const auto setting = std::ranges::find(event.world, input, &Event::variable);
      const Event source = setting != event.world.end() && setting->is_random()
                               ? *setting
                               : Event{input, Value::random(), event.world};
      const std::optional<Value> value = worlds.fixed(worlds.locate(source));
      if (!value) return summed_over(events, {source});
      world.push_back({input, *value});
    }
    responses.push_back({event.variable, event.value, std::move(world)});
  }
  responses = distinct(std::move(responses));
  return responses == events ? std::nullopt : std::optional(restated(events, responses));
}

/// Frees the last variable of all that the graph separates from it.
std::optional<Theorem> Cells::by_separation(const Events& events) {
  const NodeSet last{last_of(bench_.graph(), events)};
  const Term term{only(events, last), {}, without(events, last)};
  const Events apart = without(term.observations, NodeSet::of(bench_.graph().siblings(last.front())));
  const auto dropping = [&](const Events& dropped) {
    bench_.spend(events.size());
    return unless_refused([&] { return WorldRules(kernel_).independence(term, dropped); });
  };
  if (apart.empty()) return std::nullopt;
  std::optional<Theorem> most = dropping(apart);
  Events dropped;
  for (const Event& event : most || apart.size() == 1 ? Events() : apart) {
    auto more = dropping(joined(dropped, {event}));
    if (!more) continue;
    dropped.push_back(event);
    most = std::move(more);
  }
  return most ? std::optional(split(events, *most)) : std::nullopt;
}

std::optional<Theorem> Cells::first_change(const Term& term) {
  const Events& events = term.outcomes;
  if (!term.actions.empty())
    return attempt(bench_, [&] {
      return WorldRules(kernel_).exclusion(term, {joined(under(events, term.actions), {})});
    });
  if (auto zero = attempt(bench_, [&] { return impossible(events); })) return zero;
  for (const auto& [index, claim] :
       events.size() > 1 ? claims<Independence>() : decltype(claims<Independence>())()) {
    for (const Substitution& values :
         ways_to_match(Expression::term({claim->a, claim->b, claim->given}), events)) {
      bench_.spend(events.size());
      if (auto apart =
              attempt(bench_, [&, index = index] { return by_stated_independence(events, index, values); }))
        return apart;
    }
  }
  if (auto spelt = attempt(bench_, [&] { return as_responses(events); })) return spelt;
  return attempt(bench_, [&] { return by_separation(events); });
}

Theorem Cells::factorized(const Term& term) {
  const Theorem same = kernel_.reflexivity(Expression::term(term));
  const auto [entry, is_new] = factorized_.try_emplace(term);
  if (!is_new || !term.observations.empty()) return entry->second.value_or(same);
  bench_.spend(1 + term.outcomes.size());
  const std::optional<Theorem> change = first_change(term);
  if (!change) return same;
  return entry->second.emplace(bench_.then(
      *change, rewrite_terms(kernel_, change->right(), std::bind_front(&Cells::factorized, this))));
}

/// P(event, rest) = P(rest) less the same for each other value, if the event has the first that is possible.
std::optional<Theorem> Cells::less_other_values(const Events& events, const Event& event) {
  if (event.value.kind != Value::Kind::constant || !has_few_values(event.variable)) return std::nullopt;
  const Events rest = except(events, {event});
  std::vector<Expression> others;
  bool is_passed = false;
  for (const std::string& value : rules_.premises().domains.values(event.variable)) {
    const Events other = joined(rest, {event.at(Value::of(value))});
    is_passed |= other == events;
    if (other == events) continue;
    if (!is_passed && factorized({other}).right() != Expression::number("0")) return std::nullopt;
    others.push_back(Expression::term({other}));
  }
  const Theorem all = kernel_.symmetry(summed_over(rest, {event.at()}));
  const Expression less = Expression::negation(Expression::addition(std::move(others)));
  const Theorem difference = addition_of(kernel_, all, kernel_.reflexivity(less));
  return bench_.then(kernel_.algebra(Expression::term({events}), difference.left()), difference);
}

Theorem Cells::without_first_values(const Term& term) {
  const Theorem same = kernel_.reflexivity(Expression::term(term));
  const auto [entry, is_new] = without_first_.try_emplace(term);
  if (!is_new || !term.observations.empty()) return entry->second.value_or(same);
  std::optional<Theorem> change = factorized(term);
  if (change->right() == same.right()) change.reset();
  for (auto event = term.outcomes.begin(); !change && event != term.outcomes.end(); ++event)
    change = attempt(bench_, [&] { return less_other_values(term.outcomes, *event); });
  if (!change) return same;
  return entry->second.emplace(bench_.then(
      *change, rewrite_terms(kernel_, change->right(), std::bind_front(&Cells::without_first_values, this))));
}

}  // namespace docalc
