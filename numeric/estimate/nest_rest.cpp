#include <algorithm>
#include <cmath>

#include <docalc/numeric/estimate/nest_estimator.hpp>

namespace docalc {

// The models' errors leave a product, of about sqrt(columns) / rows in the sample. It must be small beside
// the standard error from all rows, and here it is a quarter of that at most.
void NestEstimator::require_enough(const Lesson& lesson, bool is_outcome) const {
  constexpr double events_for_each = 20;
  const Numbers tilts = gaps_.tilts().at(lesson.rows);
  const Weights weights(tilts);
  const double rows = weights.total() / weights.mean(tilts);  // Kish's effective number.
  double columns = 1;
  for (const Node node : lesson.variables)
    columns += std::max(1.0, static_cast<double>(sample_[node].support.size()) - 1);
  double shortfall = columns / learner_.most_columns(rows);
  if (is_outcome && lesson.family == Family::logistic) {
    const double share = sample_.counts().mean(lesson.response, lesson.rows);
    const double events = std::max(1.0, rows * std::min(share, 1 - share));
    shortfall = std::max(shortfall, events_for_each * execution_.growth / events);
  }
  if (shortfall > 1) throw NeedsRows(std::sqrt(shortfall));
}

void NestEstimator::reweigh_as_taught(const Stage& stage, Numbers& ratios) {
  const auto chances = [&](const std::vector<Factor>& factors) {
    Numbers product(sample_.size(), 1);
    for (const auto& [fit, is_complement] : factors) {
      Numbers& means = predicted_[{fit, stage.wanted}];
      if (means.empty()) means = fit->elsewhere(sample_, stage.wanted);
      for (const Row row : stage.wanted) product[row] *= is_complement ? 1 - means[row] : means[row];
    }
    return product;
  };
  const Numbers from = chances(stage.models.from);
  Numbers to = chances(stage.models.to);
  raise_to_floor({sample_, stage.history, {}, stage.rows, stage.rows}, stage.models.floor, to, diagnostics_);
  for (const Row row : stage.wanted) ratios[row] *= from[row] / std::max(to[row], 1e-100);
}

// These are the terms of `corrected_mean`, and then what `Gaps::restored` adds to it.
void NestEstimator::add_averaged(const Nest& nest, std::vector<Averaged>& all) {
  Population population = weigh(nest);
  Unrolled unrolled = unroll(nest, population);
  Taught& taught = taught_[nest];
  if (teacher_ == nullptr) {
    taught.outermost = unrolled.outermost[population.stages.front().rows.front()];
    taught.share = population.units / sample_.units();
    taught.dependence = dependence_of(nest, population, unrolled);
    for (std::size_t k = 0; Stage & stage : population.stages) {
      const double mean = (sample_.counts() * Weights(stage.weights)).mean(unrolled.residuals[k++]);
      taught.steps.push_back({std::move(stage.models), stage.inflation, mean});
    }
  }
  const Taught& learned = teacher_ == nullptr ? taught : teacher_->taught_.at(nest);
  Numbers influence(gaps_.has_stages() ? sample_.size() : 0);
  for (std::size_t k = 0; const Taught::Step& step : learned.steps) {
    const auto& [weights, residuals] =
        all.emplace_back(Averaged{std::move(population.stages[k].weights), std::move(unrolled.residuals[k])});
    for (Row row = 0; row < influence.size(); ++row)
      influence[row] += step.inflation * weights[row] * (residuals[row] - step.mean) / learned.share;
    ++k;
  }
  if (!gaps_.has_stages()) return;
  taught.amendments = learned.amendments;
  all.push_back(
      {sample_.tilts().at(first_rows(sample_.size())), gaps_.amendment(influence, taught.amendments)});
}

NestEstimator::Streamed NestEstimator::stream(const std::vector<Nest>& nests, const Rest& rest) {
  constexpr std::size_t most_means = 128;  // Each pair of them has a sum.
  const auto has_curve = [](const Nest& nest) { return nest.dose || !nest.modifiers.empty(); };
  if (std::ranges::any_of(nests, has_curve) || course_.has_endings() || fits_ / 2 > most_means)
    throw NeedsRows::all();
  const auto averaged_by = [&](NestEstimator& estimator) {
    std::vector<Averaged> all;
    for (const Nest& nest : nests) estimator.add_averaged(nest, all);
    return all;
  };
  MeanTotals totals(sample_.counts(), averaged_by(*this));
  rest([&](const Sample& block) {
    const Course course(course_, block);
    Gaps gaps(gaps_, block, course, diagnostics_);
    NestEstimator pupil(block, roles_, course, gaps, {}, 0, diagnostics_);
    pupil.teacher_ = this;
    totals.add(block.counts(), averaged_by(pupil));
  });

  std::map<Nest, Linearised> estimates;
  std::size_t index = 0;
  for (const Nest& nest : nests) {
    Taught& taught = taught_.at(nest);
    Linearised sum = taught.outermost;
    for (const Taught::Step& step : taught.steps) sum = sum + totals.mean(index++, step.inflation);
    if (gaps_.has_stages()) sum = sum + totals.mean(index++);
    estimates[nest] = traced(nest, std::move(sum), std::move(taught.dependence));
  }
  return {std::move(estimates), std::move(totals)};
}

}  // namespace docalc
