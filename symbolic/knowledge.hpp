#pragma once

#include <vector>

#include <docalc/graph/graph.hpp>
#include <docalc/symbolic/expression.hpp>

namespace docalc {

/// The distributions that a user has.
struct Knowledge {
  std::vector<Shape> distributions;
  bool experiments = false;  ///< Every P(the rest | do(any set)) of observed variables.

  /// The joint of all observed variables, given the selection indicators if there are any.
  static Knowledge observational(const Graph& graph);
  /// True if it is just the joint of the observed variables, in a graph without indicators.
  bool is_plain(const Graph& graph) const;

  /// The index of the first distribution of which the shape is a marginal or a conditional.
  std::optional<std::size_t> source_of(const Shape& shape) const;
  bool covers(const Graph& graph, const Term& term) const;
  /// True if it covers every term of the expression.
  bool covers(const Graph& graph, const Expression& expression) const;
};

}  // namespace docalc
