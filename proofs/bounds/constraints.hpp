#pragma once

#include <functional>

#include <docalc/proofs/bounds/linearize.hpp>

namespace docalc {

/// A term from the known distribution of this index. Two of them may cover one term, and both must be met.
using SourceTable = std::function<Tensor(std::size_t source, const Expression& term)>;

/// The linear program that the known distributions and the assumptions set for the open districts.
struct Formulation {
  Program program;
  /// By a constraint's id, its value in known terms. Nothing if its weights depend on the data too.
  std::vector<std::optional<Expression>> meanings;
  std::vector<std::string> relaxations;  ///< Why it may allow more than the graph does. Empty if it is exact.
};

/// Makes the program in which the chances of these lists of events are asked. Throws ProgramTooLarge.
Formulation formulate(Linearizer& linearizer, const SourceTable& source_table,
                      const std::vector<Events>& asked, const std::vector<Monotonicity>& assumptions);

}  // namespace docalc
