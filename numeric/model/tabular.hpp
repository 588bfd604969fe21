#pragma once

#include <optional>
#include <string>
#include <vector>

#include <docalc/base/rational.hpp>
#include <docalc/numeric/exact/evaluator.hpp>

namespace docalc {

struct TabularVariable {
  std::string name;
  bool latent = false;
  std::vector<std::string> values = {"0", "1"};
  std::vector<std::size_t> parents;  ///< Indices of earlier variables.
  /// A row for each assignment of the parents, the last varying fastest, and in it an entry for each value.
  std::vector<Rational> table;
};

/// A causal Bayesian network with exact tables. A mechanism is a table of zeros and ones.
struct TabularModel {
  std::vector<TabularVariable> variables;  ///< Parents first.

  /// Appends the variable, and returns its index.
  std::size_t add(TabularVariable variable);
  /// The number of rows that a table with these parents has.
  std::size_t row_count(const std::vector<std::size_t>& parents) const;
  /// The parents' values in that row of such a table.
  std::vector<Code> parent_values(const std::vector<std::size_t>& parents, std::size_t row) const;
};

class TwinNetwork;

/// A model's terms, by variable elimination on the truncated factorisation of their ancestors.
///
/// The graph's nodes are the model's variables of the same names, and the model may have more. An indicator
/// that a term names has its value "1", or else its last. A transport indicator that it does not name is set
/// to its other value.
///
/// A counterfactual takes one copy of each variable for each setting of its parents that the worlds bring
/// about. It is undefined if it depends on how two rows of a table go together, which only a mechanism says.
class ModelTerms : public TermSource {
 public:
  /// The model must outlive it.
  ModelTerms(const TabularModel& model, Graph graph, Arithmetic arithmetic = Arithmetic::exact);

  const std::vector<std::string>& values(Node variable) const override;
  Tensor probability(const Term& term, const SlotOf& slot_of) const override;

  /// The variable's index in the model. Throws InputError if it has none.
  std::size_t index(Node variable) const;
  /// The network of the term's conditions, and of its outcomes too if they are wanted.
  TwinNetwork network(const Term& term, const SlotOf& slot_of, bool with_outcomes) const;
  Arithmetic arithmetic() const { return arithmetic_; }

 private:
  const TabularModel& model_;
  Graph graph_;
  Arithmetic arithmetic_;
  std::vector<std::optional<std::size_t>> indices_;
};

/// The expression's exact value where its free symbols, indicators aside, have these values. Nothing if it
/// is undefined. For many values in one model, keep an `Evaluator` over `ModelTerms`.
std::optional<Rational> value_in(const TabularModel& model, const Graph& graph, const Expression& expression,
                                 const Assignment& at = {});

}  // namespace docalc
