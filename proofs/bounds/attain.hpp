#pragma once

#include <docalc/proofs/bounds/bound.hpp>

namespace docalc {

/// A model in which a query has one end of its bounds.
struct AttainingModel {
  /// The reduced graph's variables, each a function of its parents and of its district's latent variable.
  TabularModel model;
  /// For each open district, its responses, and each type's share and value for them.
  struct Types {
    Events responses;
    std::vector<std::pair<Rational, std::vector<std::string>>> rows;
  };
  std::vector<Types> types;
};

/// The models at the lower and the upper end of sharp bounds. The query is computed again in each. Throws
/// Undecided if the rest of the graph cannot be given a model.
std::array<AttainingModel, 2> attain(Responses& responses, Evaluator& evaluator,
                                     const SourceTable& source_table, const Expression& query,
                                     const Range& range);

}  // namespace docalc
