#pragma once

#include <vector>

#include <docalc/data/weights.hpp>
#include <docalc/numeric/resampling.hpp>

namespace docalc {

/// The one variance: that of a sum over units, when clusters or single units are drawn with replacement
/// within strata. An influence says, by row, how far one unit moves an estimate.
class Sampling {
 public:
  using Values = Weights::Values;

  /// Its `replicate` moves an estimate this far, in standard errors (Fay's method).
  static constexpr double replicate_scale = 0.5;

  Sampling() = default;
  /// Survey weights must be positive.
  explicit Sampling(const Table& table);
  /// For more rows of the same data, whose tilts are on the scale of the others'.
  Sampling(const Table& table, const Sampling& others);

  /// False for a simple random sample.
  bool is_designed() const { return !design_.stratum.values.empty(); }
  /// The survey weights, which are 1 on average.
  const Weights& tilts() const { return tilts_; }
  /// By row, or empty. NaN for a row whose units were drawn one by one.
  Values clusters() const { return design_.cluster.values; }

  double covariance(Values a, Values b) const;
  /// The factor in that for the columns that are absorbed. Throws Undecided if they leave no freedom.
  double inflation() const;
  /// The degrees of freedom of its variance. Throws Undecided if that rests on one cluster.
  double freedom(Values influence) const;
  /// How many times the clusters multiply the variance of the mean of these rows. It is at least 1.
  double design_effect(Values values, Weights::Rows rows) const;
  /// The counts, with each cluster a little up or down. None falls to 0.
  Weights replicate(Draws& random) const;

 private:
  struct Drawn;

  /// The draws, less the strata.
  double free_draws() const;
  bool is_clustered(std::size_t row) const;
  std::size_t stratum_of(std::size_t row) const;
  template <class Visit>
  void for_draws(Values a, Values b, Visit visit) const;

  SamplingDesign design_;
  Weights counts_;
  Weights tilts_;
  double mean_weight_ = 1;
};

/// The same as `Sampling::design_effect`, for any terms of a sum whose mean is 0. `term(i)` is that of a unit
/// of the i-th row.
double design_effect_of(Weights::Values clusters, const Weights& counts, Weights::Rows rows,
                        const std::function<double(std::size_t)>& term);

}  // namespace docalc
