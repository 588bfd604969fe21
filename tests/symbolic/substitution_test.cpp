#include <docalc/symbolic/normal_form.hpp>
#include <docalc/symbolic/print.hpp>
#include <docalc/symbolic/substitution.hpp>
#include <doctest/doctest.h>

#include "support/truth.hpp"

namespace docalc::test {
namespace {

Symbol random_symbol(Random& random) {
  return {static_cast<Node>(below(random, 3)), static_cast<unsigned>(below(random, 2))};
}

/// Positive, and with few enough symbols that sums shadow and capture all the time.
Expression random_formula(Random& random, int depth) {
  const auto part = [&] { return random_formula(random, depth - 1); };
  switch (depth == 0 ? 0 : below(random, 8)) {
    case 0: {
      const Symbol outcome = random_symbol(random);
      return Expression::term(
          {{Event::of(outcome)}, {}, without({Event::of(random_symbol(random))}, {outcome.variable})});
    }
    case 1:
    case 2:
      return Expression::product({part(), part()});
    case 3:
      return part() / part();
    case 4:
      return part() + part();
    default:
      return Expression::sum({random_symbol(random)}, part());
  }
}

TEST_CASE("substitution renames a sum rather than let it capture") {
  const Graph graph = graph_of("dag { X Y }");
  const Expression formula = expression_of(graph, "sum_{X'} P(Y | X') P(X)");
  CHECK(to_text(graph, substitute(formula, {{{0, 0}, Value::symbol(1)}})) == "sum_{X''} P(Y | X'') P(X')");
  CHECK(to_text(graph, substitute(formula, {{{0, 0}, Value::of("1")}})) == "sum_{X'} P(Y | X') P(X=1)");
  CHECK(substitute(formula, {{{0, 1}, Value::of("1")}}) == formula);
}

TEST_CASE("substitution and the normal form keep the value") {
  const Graph graph = graph_of("dag { A -> B -> C  A -> C }");
  Random random(8);
  Truth truth(graph, random);
  for (int trial = 0; trial < 1500; ++trial) {
    const Expression formula = random_formula(random, 5);
    CAPTURE(to_text(graph, formula));
    if (const auto normal = normal_form(formula)) REQUIRE(truth.agree(formula, *normal, random));

    Truth::Point at;
    for (Node variable = 0; variable < 3; ++variable) {
      for (unsigned primes = 0; primes < 2; ++primes)
        at[{variable, primes}] = static_cast<int>(below(random, 2));
    }
    const Symbol old = random_symbol(random);
    const Rational after = truth.value(substitute(formula, {{old, Value::symbol(1 - old.primes)}}), at);
    at[old] = at[{old.variable, 1 - old.primes}];
    REQUIRE(after == truth.value(formula, at));
  }
}

}  // namespace
}  // namespace docalc::test
