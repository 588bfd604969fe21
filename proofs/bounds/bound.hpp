#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include <docalc/proofs/bounds/constraints.hpp>

namespace docalc {

/// left <= most, which the graph and the assumptions imply and the data break.
struct BrokenInequality {
  Expression left;
  Rational most;
  Rational observed;
};

/// The values that a query can have.
struct Range {
  enum class Kind : std::uint8_t {
    identified,  ///< A formula gives the one value.
    bounded,
    contradicted,  ///< No model of the graph gives the known distributions and meets the assumptions.
  };
  Kind kind = Kind::bounded;
  Rational lower;
  Rational upper;
  std::vector<std::string> relaxations;  ///< Why the ends may not be attained. Empty if the bounds are sharp.
  std::optional<BrokenInequality> broken;
  NodeSet open;  ///< The variables whose response types the program was about.
  /// For sharp bounds, the shares of their types at each end.
  std::array<std::vector<Mixture>, 2> ends;

  bool is_sharp() const { return kind != Kind::contradicted && relaxations.empty(); }
};

/// Bounds a query that has no free symbols. Throws Undecided if it has no bounds, as a ratio whose bottom can
/// be zero has none, and ProgramTooLarge with the linearizer's open districts as the cause.
Range bound(Linearizer& linearizer, const SourceTable& source_table, const Expression& query,
            const std::vector<Monotonicity>& assumptions);

}  // namespace docalc
