#include <algorithm>
#include <cmath>
#include <utility>

#include <docalc/base/option.hpp>
#include <docalc/base/text.hpp>
#include <docalc/numeric/estimate/nest_estimator.hpp>
#include <docalc/numeric/regression/groups.hpp>
#include <fmt/format.h>

namespace docalc {
namespace {

Setting shared_part(Setting setting, const Setting& other) {
  std::erase_if(setting, [&](const auto& entry) { return std::ranges::count(other, entry) == 0; });
  return setting;
}

Setting own_part(Setting setting, const Setting& other) {
  std::erase_if(setting, [&](const auto& entry) { return std::ranges::count(other, entry) > 0; });
  return setting;
}

/// About the normal quantile of the share, by Tukey's lambda.
double normal_score(double share) { return 4.91 * (std::pow(share, 0.14) - std::pow(1 - share, 0.14)); }

/// Gives each value its normal score among some weighted ones.
class NormalScores {
 public:
  NormalScores(std::span<const double> values, const Weights& counts) {
    for (Row row = 0; row < values.size(); ++row) scores_[values[row]] += counts[row] / counts.total();
    double below = 0;
    for (auto& [value, score] : scores_) {
      const double share = score;
      score = normal_score(below + share / 2);
      below += share;
    }
  }

  /// For a value in their range.
  double operator()(double value) const { return scores_.lower_bound(value)->second; }

 private:
  std::map<double, double> scores_;
};

}  // namespace

std::string NestEstimator::where(const Setting& setting) const {
  Setting subgroup = setting;
  std::erase_if(subgroup, [&](const auto& entry) { return roles_.treatments.contains(entry.first); });
  return subgroup.empty() ? "" : " where " + sample_.describe(subgroup);
}

const Learner::Fit& NestEstimator::fitted(const Chance& chance) {
  if (const auto known = chances_.find(chance); known != chances_.end()) return known->second;
  const auto& [variable, value, history, rows, wanted] = chance;
  const Numbers& support = sample_[variable].support;
  if (support.size() != 2 || value == support.back()) {
    const Numbers marks = sample_.indicator({{variable, value}});
    return chances_[chance] = learner_.predict({marks, history, rows, Family::logistic, true}, wanted);
  }
  Learner::Fit other = fitted({variable, support.back(), history, rows, wanted});
  other.elsewhere = nullptr;
  for (double& probability : other.means) probability = 1 - probability;
  return chances_[chance] = std::move(other);
}

// By the chain rule. A variable that hides another has fewer blanks, so it comes first.
Learner::Fit NestEstimator::chance_of(const Setting& event, const Stage& stage,
                                      std::vector<Factor>& factors) {
  std::vector<Node> order = variables(event).to_vector();
  std::ranges::stable_sort(order, std::greater(), [&](Node node) {
    return std::pair(sample_.rows_having({node}, stage.pool).size(), node == sample_.file());
  });
  Learner::Fit product{.means = Numbers(sample_.size(), 1), .exact = true};
  Rows rows = stage.pool;
  for (const Node node : order) {
    require_recorded(sample_, {node}, rows);
    const Learner::Fit& fit = fitted({node, event.at(node), stage.history, rows, stage.wanted});
    std::ranges::transform(product.means, fit.means, product.means.begin(), std::multiplies());
    const Numbers& support = sample_[node].support;
    const bool is_complement = support.size() == 2 && event.at(node) != support.back();
    factors.push_back(
        {is_complement ? &fitted({node, support.back(), stage.history, rows, stage.wanted}) : &fit,
         is_complement});
    product.leverage += fit.leverage;
    product.exact = product.exact && fit.exact;
    rows = sample_.rows_with({{node, event.at(node)}}, std::move(rows));
  }
  return product;
}

NestEstimator::Stage NestEstimator::stage_of(const Nest& nest, std::size_t step, const Population& population,
                                             const Setting& prior) const {
  const Setting& setting = nest.steps[step].setting;
  Stage stage{.history = nest.modifiers, .arms = variables(own_part(setting, prior))};
  for (const Nest::Step& earlier : std::span(nest.steps).first(step)) stage.history |= earlier.drawn;
  Rows active;
  std::ranges::partition_copy(population.rows, std::back_inserter(stage.ended), std::back_inserter(active),
                              [&](Row row) { return course_.has_ended(row, stage.history); });
  stage.rows = sample_.rows_with(setting, active);
  if (teacher_ != nullptr) {
    stage.models = teacher_->taught_.at(nest).steps[step].models;
  } else if (sample_.units(stage.rows) < 2) {
    throw Undecided(fmt::format("no overlap: {} of {} {}, which gives no interval",
                                stage.rows.empty() ? "no row" : "only one row", sample_.source(),
                                setting.empty() ? "can be used" : "has " + sample_.describe(setting)));
  }
  require_recorded(sample_, stage.history, stage.rows);
  require_recorded(sample_, stage.history, sample_.rows_with(prior, active));
  active = sample_.rows_having(stage.history, std::move(active));
  stage.wanted = stage.pool = sample_.rows_with(shared_part(setting, prior), active);
  for (std::size_t other = 0; other < nest.steps.size() && stage.wanted.size() < active.size(); ++other) {
    if (other < step && nest.steps[other].scored.empty()) continue;
    const Rows before = std::exchange(stage.wanted, {});
    std::ranges::set_union(before, sample_.rows_with(nest.steps[other].setting, active),
                           std::back_inserter(stage.wanted));
  }
  return stage;
}

// By Bayes' rule, P(history | prior) / P(history | setting) is a ratio of the two settings' chances given the
// history, so no density is needed.
void NestEstimator::reweigh(Stage& stage, const Setting& prior, const Setting& setting,
                            const std::string& name, Numbers& ratios) {
  if (teacher_ != nullptr) return reweigh_as_taught(stage, ratios);
  const Rows target = sample_.rows_with(prior, stage.pool);
  const Arm arm{sample_, stage.history, name, stage.rows, target};
  check_strata(arm, diagnostics_);
  const Numbers from = chance_of(own_part(prior, setting), stage, stage.models.from).means;
  Learner::Fit to = chance_of(own_part(setting, prior), stage, stage.models.to);
  check_propensity(arm, to.means, diagnostics_);
  stage.inflation = std::sqrt(1 + 2 * to.leverage);
  for (const Node node : to.exact || stage.arms.empty() ? NodeSet() : small_groupings(sample_, stage.history))
    stage.inflation =
        std::max(stage.inflation, inflation_in_groups(sample_, node, stage.pool, stage.rows, to.means));
  const Numbers propensities = to.means;
  stage.models.floor = to.exact ? 0 : learner_.floor(arm.units() / sample_.units(stage.pool));
  raise_to_floor(arm, stage.models.floor, to.means, diagnostics_);
  for (const Row row : stage.wanted) ratios[row] *= from[row] / std::max(to.means[row], 1e-100);
  if (!stage.arms.empty() && !stage.history.empty())
    report_overlap(arm, propensities, gathered(ratios, stage.rows), diagnostics_);
}

NestEstimator::Population NestEstimator::weigh(const Nest& nest) {
  const bool learns = teacher_ == nullptr;
  Population population{nest.steps.front().setting};
  for (const Nest::Step& step : nest.steps) {
    if (learns) sample_.require(step.setting);
    population.setting = shared_part(std::move(population.setting), step.setting);
  }
  population.rows = sample_.rows_with(population.setting, gaps_.usable());
  Numbers ratios(sample_.size());
  for (const Row row : population.rows) ratios[row] = gaps_.tilts()[row];
  population.units = sample_.counts().sum(ratios);
  Setting prior = population.setting;
  Numbers reached = ratios;  // The weights of the last draw.
  for (const Nest::Step& step : nest.steps) {
    count_fit();
    Stage stage = stage_of(nest, population.stages.size(), population, prior);
    Numbers next = ratios;
    if (step.setting != prior) {
      const Setting own = own_part(step.setting, population.setting);
      reweigh(stage, prior, step.setting, sample_.describe(own) + where(population.setting), next);
    } else if (learns && nest.steps.size() == 1 && !prior.empty()) {
      report_weights(sample_.describe(prior), sample_.counts().of(stage.rows), gathered(next, stage.rows),
                     diagnostics_);
    }
    stage.weights.resize(sample_.size());
    for (const Row row : stage.rows) stage.weights[row] = next[row];
    for (const Row row : stage.ended) stage.weights[row] = reached[row];
    if (!step.drawn.empty()) {
      ratios = std::move(next);
      reached = stage.weights;
      prior = step.setting;
    }
    if (learns) stage.models.scale = population.units / sample_.counts().sum(stage.weights);
    for (double& weight : stage.weights) weight *= stage.models.scale;
    if (learns && !nest.dose && !step.scored.empty() &&
        variables(step.setting).intersects(roles_.treatments)) {
      balances_.note(roles_.covariates - variables(step.setting), where(population.setting), stage.rows,
                     gathered(stage.weights, stage.rows));
    }
    population.stages.push_back(std::move(stage));
  }
  return population;
}

// The densities are those of the dose's normal scores, so that a skewed dose gets no wild weights.
Numbers NestEstimator::dose_weights(Stage& stage, Node dose, const std::vector<Setting>& points,
                                    const std::string& where) {
  const Sample dosed = sample_.only(stage.history | NodeSet{dose}).subset(stage.rows);
  const NormalScores score_of(dosed[dose].values, dosed.counts());
  Numbers scores(dosed.size());
  std::ranges::transform(dosed[dose].values, scores.begin(), std::cref(score_of));
  const Numbers response = scattered(scores, stage.rows, sample_.size());
  const Learner::Fit fit =
      learner_.predict({response, stage.history, stage.rows, Family::linear, true}, stage.rows);
  stage.inflation *= std::sqrt(1 + 2 * fit.leverage);
  const Numbers expected = gathered(fit.means, stage.rows);
  const DoseWeights weighed(dosed, dose, scores, expected, 1 / learner_.floor(1), where, diagnostics_);
  weighed.report_balance(dosed, dose, roles_.covariates & stage.history, where, diagnostics_);
  for (const Setting& point : points) {
    require_near(sample_, point, stage.rows);
    weighed.check_reach(dosed, point, score_of(point.at(dose)), expected, diagnostics_);
  }
  Numbers weights(sample_.size());
  for (std::size_t i = 0; i < stage.rows.size(); ++i)
    weights[stage.rows[i]] = stage.weights[stage.rows[i]] * weighed.weights[i] / dosed.tilts()[i];
  return weights;
}

}  // namespace docalc
