#pragma once

#include <docalc/numeric/estimate/gaps.hpp>
#include <docalc/numeric/estimate/nest.hpp>
#include <docalc/numeric/estimate/overlap.hpp>
#include <docalc/numeric/estimate/rest.hpp>

namespace docalc {

/// Estimates nests by regressions from the inside out, each corrected by its weighted residuals.
class NestEstimator {
 public:
  /// `steps` is the number in all nests to come, by which progress is measured.
  NestEstimator(const Sample& sample, const Roles& roles, const Course& course, Gaps& gaps,
                const NuisanceModels& models, std::size_t steps, Diagnostics& diagnostics)
      : sample_(sample),
        roles_(roles),
        course_(course),
        gaps_(gaps),
        execution_(models.execution),
        is_traced_(models.traces_outcomes),
        diagnostics_(diagnostics),
        learner_(sample, execution_, gaps.tilts(), models.terms),
        balances_(sample),
        fits_(2 * steps) {}

  /// Comes first, for each nest that has modifiers. Their curves share their knots, so that what they have in
  /// common cancels in a contrast.
  void prepare(const Nest& nest, const std::vector<Setting>& points);
  /// At each value of its modifiers or its dose.
  std::vector<Linearised> estimate(const Nest& nest, const std::vector<Setting>& points);

  struct Streamed {
    std::map<Nest, Linearised> estimates;
    MeanTotals totals;  ///< It measures arithmetic on those.
  };
  /// In place of `estimate`, if the sample is one of more data. Each nest is a sum of weighted means, of
  /// values that the sample's models give for any row. Throws NeedsRows.
  Streamed stream(const std::vector<Nest>& nests, const Rest& rest);

  /// Completes the diagnostics.
  void finish();

 private:
  /// A learned probability, or one less it.
  struct Factor {
    const Learner::Fit* fit = nullptr;
    bool is_complement = false;
  };

  /// All that a block needs, to have the weights and the regression of a step.
  struct StepModels {
    std::vector<Factor> from;
    std::vector<Factor> to;
    double floor = 0;
    double scale = 1;
    Prediction means;
  };

  /// What the sample has taught about a nest.
  struct Taught {
    struct Step {
      StepModels models;
      double inflation = 1;
      double mean = 0;  ///< Of its weighted residuals.
    };
    std::vector<Step> steps;
    std::vector<Prediction> amendments;  ///< For the gaps.
    double outermost = 0;
    double share = 1;  ///< Of its population in all units.
    Dependence dependence;
  };

  /// The rows of one step. Those whose outcome is settled by its history take no part in its models.
  struct Stage {
    NodeSet history;
    Rows rows;     ///< Those with its setting.
    Rows pool;     ///< Those with the part of it that the draw before had too.
    NodeSet arms;  ///< The variables of the other part.
    Rows wanted;   ///< Those that its models must predict for.
    Rows ended;
    /// By row: what makes its rows, and the ended ones, stand for the histories that the steps before it
    /// draw. They add up to the units of the population.
    Numbers weights;
    /// In a small group, each unit's treatment moves the others' weights and its outcome their residuals.
    /// That makes the error so many times what the residuals show.
    double inflation = 1;
    StepModels models;
  };

  struct Population {
    Setting setting;  ///< What all steps share.
    Rows rows;
    double units = 0;
    std::vector<Stage> stages;
  };

  /// The regressions of some steps.
  struct Unrolled {
    Numbers outermost;
    std::vector<Numbers> residuals;  ///< For each step, by row. They are 0 outside its rows.
    Family family = Family::linear;  ///< Logistic if all means are between 0 and 1.
  };

  /// Values whose mean, given the modifiers, is a nest's.
  struct Corrected {
    Numbers values;
    Rows rows;
    Family family = Family::linear;
    Dependence dependence;  ///< Of each value on its own outcome.
  };

  /// P(variable = value | history), learned from some rows, for others.
  using Chance = std::tuple<Node, double, NodeSet, Rows, Rows>;

  // In nest_weights.cpp.
  Population weigh(const Nest& nest);
  Stage stage_of(const Nest& nest, std::size_t step, const Population& population,
                 const Setting& prior) const;
  void reweigh(Stage& stage, const Setting& prior, const Setting& setting, const std::string& name,
               Numbers& ratios);
  Learner::Fit chance_of(const Setting& event, const Stage& stage, std::vector<Factor>& factors);
  const Learner::Fit& fitted(const Chance& chance);
  Numbers dose_weights(Stage& stage, Node dose, const std::vector<Setting>& points, const std::string& where);
  std::string where(const Setting& setting) const;

  // In nest_rest.cpp.
  void require_enough(const Lesson& lesson, bool is_outcome) const;
  void reweigh_as_taught(const Stage& stage, Numbers& ratios);
  void add_averaged(const Nest& nest, std::vector<Averaged>& all);

  Unrolled unroll(const Nest& nest, Population& population);
  /// The first steps alone, around the value of the others.
  Unrolled unroll(const Nest& nest, Population& population, std::size_t steps, Unrolled inner);
  Numbers regress(Stage& stage, std::span<const double> response, const NodeSet& given, Family& family,
                  bool is_outcome = false);
  std::pair<double, Numbers> corrected_mean(const Population& population, const Unrolled& unrolled) const;
  Dependence dependence_of(const Nest& nest, const Population& population, const Unrolled& unrolled) const;
  /// With the dependence, if outcomes are traced and the nest has one.
  Linearised traced(const Nest& nest, Linearised estimate, Dependence dependence) const;
  Linearised unseen_events(const Nest& nest, const Population& population) const;
  std::vector<Linearised> by_modifiers(const Nest& nest, const std::vector<Setting>& points);
  std::vector<Linearised> by_dose(const Nest& nest, Population& population,
                                  const std::vector<Setting>& points);
  void count_fit() {
    if (fits_ > 0) execution_.report("Fitting model", std::min(++fits_done_, fits_), fits_);
  }

  const Sample& sample_;
  const Roles& roles_;
  const Course& course_;
  Gaps& gaps_;
  Execution execution_;
  bool is_traced_;
  Diagnostics& diagnostics_;
  Learner learner_;
  Balances balances_;
  std::map<Chance, Learner::Fit> chances_;
  std::map<Nest, Corrected> corrected_;
  std::map<std::pair<NodeSet, Rows>, std::size_t> curve_columns_;
  std::map<Nest, Taught> taught_;
  const NestEstimator* teacher_ = nullptr;  ///< If the rows are a block, the one that has the models.
  std::map<std::pair<const Learner::Fit*, Rows>, Numbers> predicted_;
  std::size_t fits_;
  std::size_t fits_done_ = 0;
};

}  // namespace docalc
