#include <algorithm>
#include <cmath>

#include <docalc/base/text.hpp>
#include <docalc/numeric/estimate/nest_estimator.hpp>
#include <docalc/numeric/regression/curve.hpp>

namespace docalc {
namespace {

Numbers predictors_of(Family family, Numbers means) {
  for (double& mean : means) mean = predictor_at(family, mean);
  return means;
}

Numbers shifted(Family family, Numbers predictors, double shift) {
  for (double& value : predictors) value = mean_at(family, value + shift);
  return predictors;
}

}  // namespace

Numbers NestEstimator::regress(Stage& stage, std::span<const double> response, const NodeSet& given,
                               Family& family, bool is_outcome) {
  if (teacher_ != nullptr) return stage.models.means(sample_, stage.wanted);
  count_fit();
  Lesson lesson{
      .response = response, .variables = given, .rows = stage.rows, .family = family, .arms = stage.arms};
  lesson.pool = sample_.rows_having(stage.arms, stage.pool);
  std::erase_if(lesson.pool, [&](Row row) { return std::isnan(response[row]); });
  if (execution_.growth > 1) require_enough(lesson, is_outcome);
  Learner::Fit fit = targeted(sample_, learner_.predict(lesson, stage.wanted), lesson, stage.weights);
  family = lesson.family;
  stage.models.means = std::move(fit.elsewhere);
  return std::move(fit.means);
}

// With s the product of the scores before a step, and q the value of the nest after it, the step's residual
// is s (q - its regression) for a draw, and s (response - its regression) q for a score.
NestEstimator::Unrolled NestEstimator::unroll(const Nest& nest, Population& population, std::size_t steps,
                                              Unrolled inner) {
  inner.residuals.assign(steps, Numbers(sample_.size()));
  Numbers& rest = inner.outermost;
  for (std::size_t k = steps; k-- > 0;) {
    const Nest::Step& step = nest.steps[k];
    Stage& stage = population.stages[k];
    if (step.scored.empty()) {
      Numbers means = regress(stage, rest, stage.history, inner.family);
      for (const Row row : stage.rows) inner.residuals[k][row] = rest[row] - means[row];
      for (const Row row : stage.ended) means[row] = rest[row];
      rest = std::move(means);
      continue;
    }
    const Column response = response_of(sample_, step.scored);
    Family family = family_for(response.values);
    Numbers means = regress(stage, response.values, step.given, family,
                            variables(step.scored).intersects(roles_.outcomes));
    if (family == Family::linear) inner.family = family;
    for (const Row row : stage.rows)
      inner.residuals[k][row] = rest[row] * (response.values[row] - means[row]);
    for (std::size_t later = k + 1; later < steps; ++later) {
      for (const Row row : population.stages[later].rows) inner.residuals[later][row] *= means[row];
    }
    for (const Row row : stage.ended) means[row] = response.values[row];
    std::ranges::transform(rest, means, rest.begin(), std::multiplies());
  }
  return inner;
}

NestEstimator::Unrolled NestEstimator::unroll(const Nest& nest, Population& population) {
  return unroll(nest, population, nest.steps.size(), {Numbers(sample_.size(), 1), {}, Family::logistic});
}

std::pair<double, Numbers> NestEstimator::corrected_mean(const Population& population,
                                                         const Unrolled& unrolled) const {
  double value = unrolled.outermost[population.stages.front().rows.front()];
  Numbers influence(sample_.size());
  for (std::size_t k = 0; k < unrolled.residuals.size(); ++k) {
    const Numbers& weights = population.stages[k].weights;
    const Numbers& residuals = unrolled.residuals[k];
    double correction = 0;
    for (const Row row : population.rows)
      correction += sample_.counts()[row] * weights[row] * residuals[row] / population.units;
    const double scale = population.stages[k].inflation / population.units;
    for (const Row row : population.rows)
      influence[row] += scale * weights[row] * (residuals[row] - correction);
    value += correction;
  }
  return {value, std::move(influence)};
}

// It is known if the last step alone is a score.
Dependence NestEstimator::dependence_of(const Nest& nest, const Population& population,
                                        const Unrolled& unrolled) const {
  const auto scores = [](const Nest::Step& step) { return !step.scored.empty(); };
  if (!is_traced_ || std::ranges::find_if(nest.steps, scores) != nest.steps.end() - 1) return {};
  const Stage& stage = population.stages.back();
  Dependence dependence{Numbers(sample_.size()), Numbers(sample_.size(), NAN), gaps_.tilts()};
  for (const Row row : stage.rows) {
    dependence.pulls[row] = stage.weights[row] / population.units;
    dependence.residuals[row] = unrolled.residuals.back()[row];
  }
  return dependence;
}

Linearised NestEstimator::traced(const Nest& nest, Linearised estimate, Dependence dependence) const {
  const auto has_outcome = [&](const Nest::Step& step) {
    return (variables(step.scored) | step.drawn).intersects(roles_.outcomes);
  };
  if (!is_traced_ || std::ranges::none_of(nest.steps, has_outcome)) return estimate;
  return std::move(estimate).traced(std::move(dependence));
}

// The learners may shrink the modifiers' part away, but each row's corrected value is right on average
// whatever they do. So those are regressed on the modifiers (Semenova and Chernozhukov 2021).
void NestEstimator::prepare(const Nest& nest, const std::vector<Setting>& points) {
  Population population = weigh(nest);
  Unrolled unrolled = unroll(nest, population);
  Numbers& corrected = unrolled.outermost;
  for (std::size_t k = 0; k < nest.steps.size(); ++k) {
    const Stage& stage = population.stages[k];
    for (const Setting& point : points) require_near(sample_, point, stage.rows);
    for (const Row row : stage.rows)
      corrected[row] += stage.weights[row] / gaps_.tilts()[row] * unrolled.residuals[k][row];
  }
  const Rows& rows = population.stages.front().pool;
  std::size_t& columns = curve_columns_[{nest.modifiers, rows}];
  const auto allow_for = [&](const Numbers& values, Family family) {
    const Training training{sample_.inputs(), rows, values, family, gaps_.tilts(), execution_.threads};
    columns = std::max(columns, Curve::columns_for(sample_, nest.modifiers, training));
  };
  allow_for(corrected, unrolled.family);
  // A contrast has less noise than its parts, and may show a bend that they hide.
  const auto first = std::ranges::find(corrected_, rows, [](const auto& entry) { return entry.second.rows; });
  if (first != corrected_.end()) {
    Numbers contrast(corrected.size());
    std::ranges::transform(corrected, first->second.values, contrast.begin(), std::minus());
    allow_for(contrast, Family::linear);
  }
  Dependence dependence = dependence_of(nest, population, unrolled);
  for (Row row = 0; row < dependence.pulls.size(); ++row)
    dependence.pulls[row] *= dependence.pulls[row] == 0 ? 0 : population.units / gaps_.tilts()[row];
  corrected_[nest] = {std::move(corrected), rows, unrolled.family, std::move(dependence)};
}

std::vector<Linearised> NestEstimator::by_modifiers(const Nest& nest, const std::vector<Setting>& points) {
  const auto& [values, rows, family, of_values] = corrected_.at(nest);
  const Curve curve(sample_, nest.modifiers,
                    {sample_.inputs(), rows, values, family, gaps_.tilts(), execution_.threads},
                    curve_columns_.at({nest.modifiers, rows}));
  std::vector<Linearised> results;
  for (const Setting& point : points) {
    const double value = mean_at(curve.family(), curve.predictor(point));
    Numbers influence = curve.influence(point);
    for (double& each : influence) each *= slope_at(curve.family(), value);
    Dependence dependence = of_values;
    const Numbers pulls = is_traced_ ? curve.pulls(point) : Numbers();
    for (Row row = 0; row < dependence.pulls.size(); ++row)
      dependence.pulls[row] *= pulls[row] * slope_at(curve.family(), value);
    results.push_back(traced(nest, gaps_.restored(value, std::move(influence)), std::move(dependence)));
  }
  return results;
}

// The last regression is corrected by a curve in the dose, on rows that are weighted so that their history no
// longer predicts it, much as in Kennedy and others (2017).
std::vector<Linearised> NestEstimator::by_dose(const Nest& nest, Population& population,
                                               const std::vector<Setting>& points) {
  const NodeSet dose{*nest.dose};
  Stage& stage = population.stages.back();
  const Stage& before = population.stages.end()[-2];
  const Weights weights(dose_weights(stage, *nest.dose, points, where(population.setting)));
  const Column response = response_of(sample_, nest.steps.back().scored);
  count_fit();
  const Learner::Fit fit = learner_.predict(
      {response.values, nest.steps.back().given | dose, stage.rows, family_for(response.values), false, dose},
      stage.wanted, points);
  const Numbers offsets = predictors_of(fit.family, fit.means);
  const Training training{sample_.inputs(),   stage.rows, response.values, fit.family, weights,
                          execution_.threads, {},         offsets};
  const Curve curve(sample_, dose, training, Curve::columns_for(sample_, dose, training));
  std::vector<Linearised> results;
  for (std::size_t i = 0; i < points.size(); ++i) {
    Numbers means = shifted(fit.family, predictors_of(fit.family, fit.at[i]), curve.predictor(points[i]));
    double slope = 0;
    for (const Row row : before.rows) {
      if (!course_.has_ended(row, stage.history))
        slope +=
            sample_.counts()[row] * before.weights[row] * slope_at(fit.family, means[row]) / population.units;
    }
    for (const Row row : stage.ended) means[row] = response.values[row];
    auto [value, influence] = corrected_mean(
        population, unroll(nest, population, nest.steps.size() - 1, {std::move(means), {}, fit.family}));
    const Numbers by_curve = curve.influence(points[i]);
    for (const Row row : stage.rows) influence[row] += stage.inflation * slope * by_curve[row];
    Dependence dependence;
    if (is_traced_) dependence = {curve.pulls(points[i]), curve.residuals(), gaps_.tilts()};
    for (double& pull : dependence.pulls) pull *= slope;
    results.push_back(traced(nest, gaps_.restored(value, std::move(influence)), std::move(dependence)));
  }
  return results;
}

// An event that no row has had leaves no residuals, and is possible all the same. So its variance is that
// after two more rows of each kind (Agresti and Coull 1998).
Linearised NestEstimator::unseen_events(const Nest& nest, const Population& population) const {
  const Events& scored = nest.steps.back().scored;
  if (scored.empty() || !variables(scored).is_subset_of(roles_.outcomes)) return 0;
  const Stage& stage = population.stages.back();
  const Column response = response_of(sample_, scored);
  const auto [least, most] = std::ranges::minmax(gathered(response.values, stage.rows));
  if (least < most || family_for(response.values) != Family::logistic) return 0;
  const double deviation = std::sqrt(2 / (sample_.units(stage.rows) + 4));
  Numbers influence(sample_.size());
  for (const Row row : stage.rows) influence[row] = stage.weights[row] * deviation / population.units;
  return {0, std::move(influence)};
}

std::vector<Linearised> NestEstimator::estimate(const Nest& nest, const std::vector<Setting>& points) {
  if (!nest.modifiers.empty()) return by_modifiers(nest, points);
  Population population = weigh(nest);
  if (nest.dose) return by_dose(nest, population, points);
  const Unrolled unrolled = unroll(nest, population);
  auto [value, influence] = corrected_mean(population, unrolled);
  const Linearised restored =
      traced(nest, gaps_.restored(value, std::move(influence)), dependence_of(nest, population, unrolled));
  return {restored + unseen_events(nest, population)};
}

void NestEstimator::finish() {
  diagnostics_.used_models = diagnostics_.used_models || learner_.has_modelled();
  balances_.report(diagnostics_);
  std::ranges::sort(diagnostics_.overlap, natural_less, &Overlap::arm);
}

}  // namespace docalc
