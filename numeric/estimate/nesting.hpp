#pragma once

#include <optional>

#include <docalc/numeric/estimate/monomial.hpp>
#include <docalc/numeric/regression/sample.hpp>

namespace docalc {

/// One mean of a nest, given the variables that earlier steps drew, and a setting of some discrete others.
struct NestedStep {
  Setting setting;
  NodeSet drawn;  ///< It averages the rest of the nest over these. Or, with none:
  Events
      scored;  ///< It multiplies the rest by the probability of this event, or this variable's expectation.
  NodeSet given;  ///< The earlier variables that a score depends on.

  auto operator<=>(const NestedStep&) const = default;
};

/// Means within means. The back door is one, as are the g-formula, the mediation formula, and each part of
/// the front door and of the napkin's ratio.
using Nest = std::vector<NestedStep>;

/// A bound symbol that keeps the monomial from being a nest, until it is summed over value by value.
std::optional<Symbol> obstacle_to_nesting(const Monomial& monomial);

/// The nest that the factors make, if they make one. All their free values are constants.
std::optional<Nest> nest_of(const Graph& graph, const Sample& sample, const Monomial& monomial);

}  // namespace docalc
