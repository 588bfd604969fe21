#pragma once

#include <cmath>
#include <span>
#include <vector>

#include <docalc/numeric/discovery/sample.hpp>

/// Counting, for discrete variables.
namespace docalc::discovery {

inline double real(std::size_t count) { return static_cast<double>(count); }

/// The rows of a sample, grouped by the values of some variables. There are never more groups than rows.
struct Strata {
  const Weights& weights;
  std::vector<std::uint32_t> of_row;
  std::size_t count = 1;  ///< Some may be empty.

  Strata(const Sample& sample, std::span<const Node> variables);
  std::uint32_t units(std::size_t row) const {
    return weights.are_ones() ? 1 : static_cast<std::uint32_t>(weights[row]);
  }
  void refine(const Variable& variable);
  /// The sum of n log n over the groups' sizes.
  double concentration() const;
};

struct Association {
  double g_squared = 0;
  /// What G² is expected to be under independence. That is its degrees of freedom where counts are large;
  /// where they are small those would make chance look like dependence.
  double freedom = 0;
  double cramers_v = 0;
};

/// Holds the logarithms that tables of up to this many units need, or the first million of them.
class Contingency {
 public:
  explicit Contingency(std::size_t units);

  Association association(const Variable& a, const Variable& b, const Strata& strata) const;

 private:
  double log_of(std::size_t count) const {
    return count < logs_.size() ? logs_[count] : std::log(real(count));
  }
  double log_choose(std::size_t n, std::size_t k) const;
  double expected_g_squared(std::span<const std::size_t> rows, std::span<const std::size_t> columns,
                            std::size_t total) const;

  std::vector<double> logs_;
  std::vector<double> log_factorials_;
};

}  // namespace docalc::discovery
