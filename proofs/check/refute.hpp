#pragma once

#include <docalc/numeric/model/tabular.hpp>

namespace docalc {

/// A model of the graph in which two expressions differ. Every cell of its observed joint is positive.
struct CounterModel {
  TabularModel model;  ///< Only the variables that take part. The others may be anything.
  Assignment at;
  Rational left;
  Rational right;

  /// The name of the value that the symbol has.
  const std::string& value_of(const Graph& graph, Symbol symbol) const;
};

struct Refutation {
  std::optional<CounterModel> counter_model;
  /// If there is none: the sides do differ once these variables have values beyond those that the step names.
  NodeSet depends_on_values_of;
};

/// Evaluates both sides exactly in a few random models. If they differ, it drops edges and simplifies
/// fractions for as long as they still do. The result is the same on every run.
Refutation refute(const Graph& graph, const Expression& left, const Expression& right);

}  // namespace docalc
