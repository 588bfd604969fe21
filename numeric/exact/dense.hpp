#pragma once

#include <functional>
#include <vector>

#include <docalc/numeric/exact/elimination.hpp>
#include <docalc/numeric/exact/number.hpp>

namespace docalc {

/// A full table of non-negative entries, which is how a model's own tables are contracted. All entries share
/// one scale. So exact ones are integers, which spares a greatest common divisor at every step, and
/// floating-point ones stay near 1, however unlikely the evidence is.
struct DenseTable {
  /// A contraction with a step that needs more memory than this throws Undecided before it starts.
  static constexpr std::size_t most_bytes = std::size_t{2} << 30U;

  Axes axes;                     ///< The last varies fastest.
  std::vector<mpz_class> whole;  ///< The entries in exact arithmetic,
  std::vector<double> rounded;   ///< or in floating point.
  Rational scale = 1;

  /// Gives the entry at a code for each axis.
  using Entry = std::function<const Rational&(const std::vector<Code>&)>;
  static DenseTable of(Axes axes, Arithmetic arithmetic, const Entry& entry);
  /// The product of the factors with these axes summed out, by variable elimination.
  static DenseTable contract(std::vector<DenseTable> factors, const Axes& summed, Arithmetic arithmetic);

  /// An entry, without the scale.
  Number operator[](std::size_t index) const;
};

/// Steps to the next cell of a table with these sizes, the last fastest. False after the last cell.
inline bool next_cell(std::vector<Code>& codes, const std::vector<Code>& sizes) {
  for (std::size_t i = codes.size(); i-- > 0;) {
    if (++codes[i] < sizes[i]) return true;
    codes[i] = 0;
  }
  return false;
}

}  // namespace docalc
