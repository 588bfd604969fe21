#pragma once

#include <array>
#include <cmath>
#include <exception>
#include <functional>

#include <docalc/numeric/estimate/linearised.hpp>

/// Data that are too many to hold. Models are learned from a sample, and the rest pass by in blocks.
namespace docalc {

/// Reads the rows that a sample lacks. Their order and their blocks are arbitrary.
using Rest = std::function<void(const std::function<void(const Sample& block)>&)>;

/// The rows that are held will not do, and the estimate must start again with more.
struct NeedsRows : std::exception {
  static NeedsRows all() { return NeedsRows(HUGE_VAL); }
  /// The rest has a value or a blank that the models know nothing of.
  static NeedsRows unforeseen() { return NeedsRows(1); }
  explicit NeedsRows(double larger) : times(larger) {}

  double times;  ///< How much larger the sample must be.
};

/// What a weighted mean is taken of, by row. A row that takes no part has zeros.
struct Averaged {
  Numbers weights;
  Numbers values;
};

/// Some weighted means over all rows, and their covariances. No bit of them depends on the order of the rows.
class MeanTotals {
 public:
  /// Both take one `Averaged` for each mean. The first rows set the centres and the scales of the sums.
  MeanTotals(const Weights& counts, std::vector<Averaged> first);
  void add(const Weights& counts, std::vector<Averaged> more);

  /// Its influence is indexed by mean, and not by row. The error is taken to be so many times what it seems.
  Linearised mean(std::size_t index, double inflation = 1) const;
  /// For arithmetic on those.
  Measured measured(const Linearised& estimate) const;

 private:
  /// Each term is rounded to single precision, and then added without error, to those of its exponent.
  class Sum {
   public:
    void add(double term);
    double value() const;

   private:
    std::array<std::uint64_t, 512> mantissas_{};  ///< By sign and exponent.
  };

  /// A row's deviation is its weight times (value - centre) / scale.
  struct Mean {
    double centre = 0;
    double scale = 1;
    Sum weights;
    Sum deviations;
    Sum fourth_powers;
    std::vector<Sum> products;  ///< With the deviations of each earlier mean, and last with its own.
  };

  std::vector<Mean> means_;
  double units_ = 0;
};

}  // namespace docalc
