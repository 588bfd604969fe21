#include <algorithm>
#include <set>
#include <stdexcept>

#include <docalc/symbolic/substitution.hpp>

namespace docalc {
namespace {

using Kind = Expression::Kind;

Events substituted(Events events, const Substitution& substitution) {
  for (Event& event : events) {
    event.world = substituted(std::move(event.world), substitution);
    if (!event.has_symbol()) continue;
    if (const auto found = substitution.find(event.symbol()); found != substitution.end())
      event.value = found->second;
  }
  return events;
}

/// `substitution` holds only symbols that are free in the sum.
Expression substituted_in_sum(const Expression& sum, Substitution substitution) {
  std::set<Symbol> incoming;
  for (const auto& [symbol, value] : substitution) {
    if (value.kind == Value::Kind::symbol) incoming.insert({symbol.variable, value.primes});
  }
  std::vector<Symbol> bound = sum.bound();
  for (Symbol& symbol : bound) {
    if (!incoming.contains(symbol)) continue;
    const Symbol renamed = fresh_symbol(symbol.variable, [&](Symbol candidate) {
      return incoming.contains(candidate) || sum.mentions(candidate) ||
             std::ranges::count(bound, candidate) > 0;
    });
    substitution[symbol] = Value::symbol(renamed.primes);
    symbol = renamed;
  }
  return Expression::sum(std::move(bound), substitute(sum.parts().front(), substitution));
}

}  // namespace

Substitution values_in(const Term& term) {
  Substitution values;
  for (const Event& event : term.events()) {
    if (event.value.kind != Value::Kind::random) values[{event.variable, 0}] = event.value;
  }
  return values;
}

Expression substitute(const Expression& expression, const Substitution& substitution) {
  Substitution relevant;
  for (const Symbol symbol : expression.free_symbols()) {
    const auto found = substitution.find(symbol);
    if (found == substitution.end() || found->second == Value::symbol(symbol.primes)) continue;
    if (found->second.kind == Value::Kind::random) throw std::invalid_argument("a symbol stands for a value");
    relevant.insert(relevant.end(), *found);
  }
  if (relevant.empty()) return expression;

  const Term& term = expression.term();
  switch (expression.kind()) {
    case Kind::term:
      return Expression::term({substituted(term.outcomes, relevant), substituted(term.actions, relevant),
                               substituted(term.observations, relevant)});
    case Kind::value:
      return Expression::value(substituted({expression.value()}, relevant).front());
    case Kind::sum:
      return substituted_in_sum(expression, std::move(relevant));
    default:
      std::vector<Expression> parts;
      for (const Expression& part : expression.parts()) parts.push_back(substitute(part, relevant));
      return expression.with_parts(std::move(parts));
  }
}

}  // namespace docalc
