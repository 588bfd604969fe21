#pragma once

#include <docalc/numeric/regression/glm.hpp>

/// Categories with many levels and few rows in each, such as families or sites. They take no columns in a
/// design: a group's level is a mean of residuals.
namespace docalc {

/// Those of the variables that are such.
NodeSet small_groupings(const Sample& sample, const NodeSet& variables);

/// The fixed effects of one grouping, in a linear model.
class GroupLevels {
 public:
  GroupLevels(const Sample& sample, Node grouping, Weights tilts);

  /// `rest` is the response less the levels of all groupings, and is kept so. `fitted` is the rest of the
  /// model.
  void refit(const Rows& rows, const Numbers& fitted, Numbers& rest);
  /// The level that the other units of the row's group have. A unit that is alone in it gets its own.
  double without_own_unit(Row row) const;
  /// By group.
  const Numbers& levels() const { return levels_; }

 private:
  std::size_t group(Row row) const { return static_cast<std::size_t>(codes_[row]); }

  std::span<const double> codes_;
  Weights counts_;
  Weights tilts_;
  Numbers levels_;
  Numbers weights_;
  Numbers residuals_;  ///< By row. NaN for one that took no part.
};

struct ShrunkLevels {
  Numbers levels;       ///< By row: what the other units of its group add to its predictor.
  double leverage = 0;  ///< How far the response of one of them moves its mean, on average.
  Numbers of_groups;    ///< By group: what all its units add to a new one.
};

/// The random effects of one grouping, as one Newton step from the predictors. The training gives the
/// response, the family and the weights of the rows.
ShrunkLevels shrunk_levels(const Sample& sample, Node grouping, const Training& training, const Rows& rows,
                           const Numbers& predictors, const Rows& wanted);

/// A comparison of some rows of a pool with its others learns nothing from a group that has only one kind.
/// This says how many times its error exceeds what the residuals show, if rows are weighted by these chances.
double inflation_in_groups(const Sample& sample, Node grouping, const Rows& pool, const Rows& rows,
                           const Numbers& chances);

}  // namespace docalc
