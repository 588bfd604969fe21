#pragma once

#include <array>

#include <docalc/proofs/bounds/constraints.hpp>

namespace docalc {

/// Bounds as formulas in known terms, which hold for all data that fit the graph.
struct SymbolicBounds {
  /// The factor times the greatest of the options in a lower bound, and times the least in an upper one.
  struct Choice {
    Expression factor;
    std::vector<Expression> options;
  };
  /// Each end is the sum of its choices.
  std::array<std::vector<Choice>, 2> ends;
  std::vector<std::string> relaxations;

  static SymbolicBounds of_point(const Expression& formula) {
    const std::vector<Choice> point{{Expression(), {formula}}};
    return {{point, point}};
  }
};

/// The options are the vertices of the program's dual. For a query without free symbols, given the values of
/// the variables. Throws Undecided if there are too many, or if the query is not linear with known weights.
SymbolicBounds bound_symbolically(Responses& responses, const Expression& query,
                                  const std::vector<Monotonicity>& assumptions);

}  // namespace docalc
