#pragma once

#include <map>

#include <docalc/proofs/bounds/responses.hpp>

namespace docalc {

/// A sum of linear forms, each times a formula in known terms. With numbers, the only formula is one.
using SymbolicForm = std::map<Expression, LinearForm>;

/// Writes the chance of counterfactual events as a linear form in the shares of response types.
///
/// The chance is a sum, over the values of the events' ancestors in their worlds, of a product with a factor
/// for each district (Correa, Lee and Bareinboim 2021). A factor that the known distributions identify
/// becomes a number. The others make a trait, and their districts are open: the linear program is about them.
class Linearizer {
 public:
  static constexpr std::size_t most_traits = 200'000;

  /// In symbols, the evaluator's numbers play no part.
  Linearizer(Responses& responses, Evaluator& evaluator, bool symbolic)
      : responses_(responses), evaluator_(evaluator), symbolic_(symbolic) {}

  Responses& responses() const { return responses_; }
  Evaluator& evaluator() const { return evaluator_; }
  bool is_symbolic() const { return symbolic_; }

  /// The events have constants for their values. It may open districts, and then earlier forms are out of
  /// date.
  const SymbolicForm& chance(const Events& events);
  /// With numbers.
  LinearForm form(const Events& events);
  const NodeSet& open() const { return open_; }
  void open(const NodeSet& variables);

 private:
  using Family = std::vector<Slot>;
  using Families = std::multimap<Node, Family>;

  std::optional<SymbolicForm> attempt(const Families& families);
  std::optional<Expression> known_factor(const NodeSet& members, const Families& families);
  Symbol symbol_of(Axis copy) const;
  std::optional<Trait> trait_at(const Families& families, const NodeSet& members, const Assignment& at) const;

  Responses& responses_;
  Evaluator& evaluator_;
  bool symbolic_;
  NodeSet open_;
  std::map<Events, SymbolicForm> chances_;
};

}  // namespace docalc
