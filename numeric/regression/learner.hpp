#pragma once

#include <map>
#include <memory>

#include <docalc/numeric/regression/design.hpp>
#include <docalc/numeric/regression/glm.hpp>
#include <docalc/numeric/regression/trees.hpp>
#include <docalc/numeric/resampling.hpp>

namespace docalc {

/// Gradient-boosted trees that learn what a smooth model has missed. Trees are added only while they improve
/// on rows held out, so there may be none. The `tree_library` grows them.
class Boosting {
 public:
  /// The training's offsets are the smooth model's predictors.
  Boosting(const Training& training, const NodeSet& variables);

  bool is_empty() const { return kept_ == 0; }
  /// What the trees add to the predictors.
  Numbers predictors(const Inputs& inputs, std::span<const Row> rows) const;

 private:
  Trees::Matrix matrix(const Inputs& inputs, std::span<const Row> rows) const;

  std::vector<Node> variables_;
  Numbers centres_;  ///< Trees work in single precision.
  double unit_ = 1;  ///< What 1 from the trees adds to the predictor.
  std::unique_ptr<Trees> trees_;
  unsigned kept_ = 0;  ///< How many of them count.
};

/// What a regression is to learn.
struct Lesson {
  std::span<const double> response;  ///< Indexed by row.
  NodeSet variables;
  Rows rows;  ///< Those that teach it. They have the response and the variables.
  Family family = Family::linear;
  /// An outcome's small groups must not be shrunk. Those of a model that only weights or corrects had better
  /// be.
  bool shrinks_groups = false;
  NodeSet favoured;  ///< Where there is no room for all products, those with these variables come first.
  NodeSet arms;      ///< The variables by which the rows were chosen from the `pool`.
  Rows pool;         ///< A small group's level is learned from all these, if there are any.
};

/// What a model predicts for the wanted rows of a block, indexed by row.
using Prediction = std::function<Numbers(const Sample& block, const Rows& wanted)>;

/// Flexible regressions whose prediction for a unit comes from a model that never saw that unit, so that
/// overfitting cannot bias what is estimated from them (Chernozhukov and others 2018). The smooth part leaves
/// out one unit at a time, which takes one fit. Trees are cross-fitted. Both leave a cluster out whole.
///
/// Where the variables are discrete and every stratum has rows, the strata's means need no such care, and are
/// used as they are.
class Learner {
 public:
  struct Fit {
    Numbers means;            ///< Indexed by row. NaN where none was wanted.
    std::vector<Numbers> at;  ///< The same for each setting.
    Family family = Family::linear;
    bool exact = false;    ///< They are the strata's means.
    double leverage = 0;   ///< Of a unit on the others of its small group.
    Prediction elsewhere;  ///< Only if the execution has growth, and there are no terms.
  };

  /// Each unit counts in the fits by its row's tilt. With terms, every model is a plain regression on those
  /// that its variables allow.
  Learner(const Sample& sample, Execution execution, Weights tilts, std::optional<RegressionTerms> terms = {})
      : sample_(sample),
        execution_(std::move(execution)),
        tilts_(std::move(tilts)),
        terms_(std::move(terms)) {}

  /// Predicts for the wanted rows, among which are all the lesson's: as they are, and under each setting.
  Fit predict(const Lesson& lesson, const Rows& wanted, const std::vector<Setting>& settings = {});

  /// False while strata's means have been enough.
  bool has_modelled() const { return modelled_; }

  /// The least that a learned probability is taken to be when it divides, for an event as common as this.
  /// It vanishes as rows are added (Gruber and others 2022).
  double floor(double share) const;
  /// How many coefficients or strata a model of so many units may have, if it is to serve all the data.
  double most_columns(double units) const;

 private:
  struct Parts;

  std::optional<Fit> stratum_means(const Lesson& lesson, const Rows& wanted) const;
  Fit by_terms(const Lesson& lesson, const Rows& wanted, const std::vector<Setting>& settings) const;
  /// Whether the variable's values are mostly each in one cluster, so that no other could teach them.
  bool names_clusters(Node variable);
  const Rows& shuffled();
  /// The rows, or a random part of very many.
  Rows enough_of(const Rows& rows);
  Glm fit_smooth(const Training& training, const NodeSet& variables, const Lesson& lesson);
  Numbers group_levels(const Lesson& lesson, const Rows& wanted, Parts& parts);
  /// The first predictors are the rows' own, and the others those under the settings.
  void add_trees(Training training, const NodeSet& variables, const Rows& wanted,
                 const std::vector<Setting>& settings, std::vector<Numbers>& predictors, Parts& parts);

  const Sample& sample_;
  Execution execution_;
  Weights tilts_;
  std::optional<RegressionTerms> terms_;
  std::map<Node, bool> names_clusters_;
  Rows shuffled_;
  Design::Bases bases_;
  bool modelled_ = false;
};

/// The fit, but a probability's means are shifted in their log odds until the weighted residuals vanish,
/// which keeps its correction between 0 and 1 (van der Laan and Gruber 2012). The lesson's family turns
/// linear if the means may leave that range.
Learner::Fit targeted(const Sample& sample, Learner::Fit fit, Lesson& lesson, const Numbers& weights);

}  // namespace docalc
