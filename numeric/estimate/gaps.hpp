#pragma once

#include <optional>

#include <docalc/numeric/estimate/course.hpp>
#include <docalc/numeric/estimate/linearised.hpp>
#include <docalc/numeric/regression/learner.hpp>

namespace docalc {

/// The gaps that the course of a study does not explain. They are taken to be random, given what is recorded.
///
/// Rows are lost in stages, from the variable with the fewest gaps on, and each stage may depend on all that
/// the earlier ones kept. The rows that are left are weighted to stand for all. What the others say about the
/// estimate is then added back, which makes it doubly robust (Robins, Rotnitzky and Zhao 1994).
///
/// Where the graph describes gaps, it gives the stages and what each depends on.
class Gaps {
 public:
  /// Throws Undecided if some rows are unlike all that have a variable.
  Gaps(const Graph& graph, const Sample& sample, const Roles& roles, const Course& course,
       const Execution& execution, Diagnostics& diagnostics);
  /// The same stages and models, in a block of the same data. Throws NeedsRows if they do not fit its gaps.
  Gaps(const Gaps& taught, const Sample& block, const Course& course, Diagnostics& diagnostics);
  Gaps(const Gaps&) = delete;
  Gaps& operator=(const Gaps&) = delete;

  /// The rows that have all that they need.
  const Rows& usable() const { return usable_; }
  /// For how many units one of each row stands, with its survey weight. It is 1 on average in the usable
  /// rows, and 0 in the others.
  const Weights& tilts() const { return tilts_; }

  /// From an estimate on the usable rows, with their tilts, to one on all rows.
  Linearised restored(double value, Numbers influence);
  bool has_stages() const { return !stages_.empty(); }
  /// What that adds to each row's influence, before its survey weight. It fills the models if there are none.
  Numbers amendment(const Numbers& influence, std::vector<Prediction>& models);

 private:
  struct Stage {
    NodeSet given;
    Rows rows;
    Rows kept;
    Numbers chances;  ///< Of being kept, by row.
    Node variable = 0;
    Prediction model;  ///< Of those.
    double floor = 0;
  };

  void add_stage(Node variable, Stage stage, Diagnostics& diagnostics);
  Numbers expected_in(const Stage& stage, const Numbers& influence, std::vector<Prediction>& models);
  Numbers restored_in_turn(Numbers influence, std::vector<Prediction>& models);
  Numbers restored_at_once(const Numbers& weighted, std::vector<Prediction>& models);
  /// On all rows, and before their survey weights.
  Numbers spread(Numbers influence, std::vector<Prediction>& models);
  /// The survey weights, over the chances and `mean_tilt_`.
  Numbers weighed() const;

  Sample sample_;  ///< With its blanks filled, since an excused one may be given.
  Learner learner_;
  NodeSet favoured_;
  NodeSet needed_;
  Rows usable_;
  Weights tilts_;
  double mean_tilt_ = 1;
  std::vector<Stage> stages_;
  bool are_nested_ = true;  ///< Each stage has the rows that the last one kept, and is given all that it was.
};

}  // namespace docalc
