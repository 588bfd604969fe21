#pragma once

#include <vector>

#include <docalc/graph/graph.hpp>
#include <docalc/symbolic/substitution.hpp>

namespace docalc {

/// sum_{bound} coefficient * values * factors / divisors: the shape in which formulas are estimated.
struct Monomial {
  double coefficient = 1;
  std::vector<Symbol> bound;
  Events values;
  std::vector<Term> factors;  ///< Each of one outcome.
  std::vector<Expression> divisors;

  bool binds(const Event& event) const;
  /// True if the factor has a bound symbol.
  bool binds(const Term& factor) const;
  /// The same with one bound symbol fixed, and no longer summed over.
  Monomial at(Symbol symbol, const Value& value) const;
};

/// The expression as an addition of monomials. Terms are split by the chain rule, causes first; sum_y y P(y |
/// c) becomes E[Y | c], and what sums to one is left out. Throws Undecided if there would be too many.
std::vector<Monomial> monomials_of(const Graph& graph, const Expression& expression);

/// A factor's actions and observations, without indicators.
Events conditions_of(const Graph& graph, const Term& factor);

/// Whether the graph says that the factor, of observational data, would be the same given these variables
/// too.
bool ignores(const Graph& graph, const Term& factor, const NodeSet& others);

}  // namespace docalc
