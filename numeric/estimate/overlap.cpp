#include <algorithm>
#include <cmath>
#include <numeric>

#include <docalc/base/option.hpp>
#include <docalc/base/text.hpp>
#include <docalc/numeric/estimate/overlap.hpp>
#include <fmt/format.h>

namespace docalc {
namespace {

/// How many of the arm's rows some of the target would hold if treatment were random. Rows that were treated
/// together count once.
double expected_rows(const Arm& arm, double of_target) {
  const double expected = of_target * std::min(1.0, arm.units() / arm.target_units());
  if (expected == 0 || arm.sample.sampling().clusters().empty()) return expected;
  Numbers marks(arm.sample.size());
  for (const Row row : arm.rows) marks[row] = 1;
  Rows both;
  std::ranges::set_union(arm.rows, arm.target, std::back_inserter(both));
  return expected / arm.sample.sampling().design_effect(marks, both);
}

/// True if some stratum lacks the arm.
bool check_strata_of(const Arm& arm, const NodeSet& variables, Diagnostics& diagnostics) {
  const double few = variables.size() > 1 ? 8 : HUGE_VAL;
  const auto strata = Strata::of(arm.sample, variables, std::max(few, arm.units() / 10));
  if (!strata) return false;
  const Inputs inputs = arm.sample.inputs();
  std::vector<bool> met(strata->size());
  std::size_t unmet = strata->size();
  constexpr std::size_t step = 4096;  // Most often the first few rows meet all strata.
  for (std::size_t first = 0; first < arm.rows.size() && unmet > 0; first += step) {
    for (const Row stratum :
         strata->index(inputs, std::span(arm.rows).subspan(first, std::min(step, arm.rows.size() - first)))) {
      unmet -= met[stratum] ? 0 : 1;
      met[stratum] = true;
    }
  }
  if (unmet == 0) return false;
  Numbers bare(strata->size());
  const Rows index = strata->index(inputs, arm.target);
  for (std::size_t i = 0; i < index.size(); ++i)
    bare[index[i]] += met[index[i]] ? 0 : inputs.counts[arm.target[i]];
  const auto worst = static_cast<std::size_t>(std::ranges::max_element(bare) - bare.begin());
  if (bare[worst] == 0) return false;
  Rows unmatched;
  for (std::size_t i = 0; i < index.size(); ++i) {
    if (index[i] == worst) unmatched.push_back(arm.target[i]);
  }
  const Row first = std::ranges::min(unmatched, {}, [&](Row row) { return arm.sample.table().lines[row]; });
  // Among many strata, one is likelier to be bare by chance. But if many are, the arms have little in common.
  const double beyond_chance = 7 * std::max(1.0, std::log(static_cast<double>(strata->size())));
  const double all_bare = std::reduce(bare.begin(), bare.end());
  const auto alone = static_cast<double>(std::ranges::count(bare, 1));
  const bool certain = expected_rows(arm, bare[worst]) >= beyond_chance ||
                       bare[worst] * 5 >= arm.target_units() || all_bare >= 0.6 * arm.target_units() ||
                       alone * 5 >= arm.target_units();
  refuse_or_warn(
      fmt::format("no row with {} has {}, which {} {} (first: {})", arm.name,
                  arm.sample.describe(strata->setting(worst)), bare[worst],
                  bare[worst] == 1 ? "other has" : "others have", arm.sample.place(first, variables.front())),
      certain && !arm.may_extrapolate, arm.help, diagnostics);
  return true;
}

/// The covariate in which the rows stand out most.
Node most_telling(const Arm& arm, const Rows& rows) {
  const Weights& counts = arm.sample.counts();
  std::pair<double, Node> most{-1, arm.covariates.front()};
  for (const Node node : arm.covariates) {
    for (const Column& column : balance_columns(arm.sample, node)) {
      const double shift = std::abs(counts.mean(column.values, rows) - counts.mean(column.values, arm.rows));
      const double deviation = counts.of(arm.target).deviation(gathered(column.values, arm.target));
      most = std::max(most, {shift / (deviation + 1e-300), node});
    }
  }
  return most.second;
}

}  // namespace

void refuse_or_warn(const std::string& gap, bool certain, const std::string& help, Diagnostics& diagnostics) {
  if (!certain)
    return diagnostics.warn(fmt::format("Poor overlap: {}. There the estimate rests on a model alone.", gap));
  throw Undecided(
      "no overlap: " + gap,
      !help.empty()
          ? help
          : with_options(
                "The data cannot tell what that treatment does there. Leave such rows out, ask for the "
                "effect in "
                "a subgroup or on the treated, or trust a model to extrapolate with `method regression`."));
}

void check_strata(const Arm& arm, Diagnostics& diagnostics) {
  bool bare = false;
  for (const Node node : arm.covariates) bare = check_strata_of(arm, {node}, diagnostics) || bare;
  if (!bare && arm.covariates.size() > 1) check_strata_of(arm, arm.covariates, diagnostics);
}

void check_propensity(const Arm& arm, std::span<const double> propensity, Diagnostics& diagnostics) {
  const Weights& counts = arm.sample.counts();
  double least_met = 1;
  for (const Row row : arm.rows) least_met = std::min(least_met, propensity[row]);
  Rows beyond = arm.target;
  std::erase_if(beyond, [&](Row row) { return propensity[row] >= least_met; });
  const double unlike = counts.total(beyond);
  const double share = unlike / arm.target_units();
  const double expected = expected_rows(arm, unlike);
  const bool certain = (share >= 0.1 && expected >= 40) || (share >= 1.0 / 3 && expected >= 8);
  if (!arm.covariates.empty() && (certain || (share >= 0.02 && expected >= 15))) {
    const Node telling = most_telling(arm, beyond);
    const Row worst = std::ranges::min(beyond, {}, [&](Row row) { return propensity[row]; });
    refuse_or_warn(fmt::format("{} rows ({:.0f}%) are unlike any with {}, chiefly in {} (most of all: {})",
                               unlike, 100 * share, arm.name, printable(arm.sample[telling].name),
                               arm.sample.place(worst, telling)),
                   certain && !arm.may_extrapolate, arm.help, diagnostics);
  }
}

void require_near(const Sample& sample, const Setting& point, const Rows& rows) {
  for (const auto& [node, value] : point) {
    const Numbers values = gathered(sample[node].values, rows);
    const auto [least, most] = std::ranges::minmax(values);
    const auto distance = [value = value](double other) { return std::abs(other - value); };
    const double nearest = std::ranges::min(values, {}, distance);
    const bool is_inside = value >= least && value <= most;
    if (is_inside && distance(nearest) <= sample.counts().of(rows).deviation(values) / 2) continue;
    throw Undecided(
        fmt::format("no overlap: {} is {} the rows of {} that bear on it, of which the nearest has {}",
                    sample[node].equals(value), is_inside ? "in a gap between" : "outside", sample.source(),
                    sample[node].equals(nearest)));
  }
}

void report_overlap(const Arm& arm, std::span<const double> propensity, std::span<const double> weights,
                    Diagnostics& diagnostics) {
  const Weights& counts = arm.sample.counts();
  Overlap* const overlap = report_weights(arm.name, counts.of(arm.rows), weights, diagnostics);
  if (overlap == nullptr) return;
  const auto [least, most] = std::ranges::minmax(gathered(propensity, arm.target));
  overlap->propensity = {least, most};
  const auto bin = [](double chance) {
    return static_cast<std::size_t>(
        std::clamp(static_cast<int>(chance * Overlap::bins), 0, int{Overlap::bins} - 1));
  };
  const auto units = [&](Row row) { return static_cast<std::size_t>(counts[row]); };
  Rows others;
  std::ranges::set_difference(arm.target, arm.rows, std::back_inserter(others));
  for (const Row row : others) overlap->outside[bin(propensity[row])] += units(row);
  for (const Row row : arm.rows) overlap->within[bin(propensity[row])] += units(row);
}

Overlap* report_weights(const std::string& arm, const Weights& counts, std::span<const double> weights,
                        Diagnostics& diagnostics) {
  if (std::ranges::count(diagnostics.overlap, arm, &Overlap::arm) > 0) return nullptr;
  const double total = counts.sum(weights);
  if (!(total > 0 && std::isfinite(total)))
    throw Undecided(fmt::format("no overlap: the rows with {} have no usable weights", arm));
  double squares = 0;
  for (Row row = 0; row < weights.size(); ++row) squares += counts[row] * std::pow(weights[row] / total, 2);
  Overlap& overlap = diagnostics.overlap.emplace_back(
      Overlap{arm, static_cast<std::size_t>(counts.total()), 1 / squares, std::ranges::max(weights) / total});
  constexpr double few = 30;
  if (overlap.effective_rows < std::min(counts.total() / 10, 10 * few) || overlap.effective_rows < few) {
    diagnostics.warn(
        fmt::format("The {} rows with {} count for {:.0f} once weighted, so the interval may be too narrow.",
                    overlap.rows, arm, overlap.effective_rows));
  }
  return &overlap;
}

void raise_to_floor(const Arm& arm, double floor, Numbers& propensity, Diagnostics& diagnostics) {
  double raised = 0;
  for (const Row row : arm.rows) raised += propensity[row] < floor ? arm.sample.counts()[row] : 0;
  for (double& chance : propensity) chance = std::max(chance, floor);
  if (raised == 0) return;
  if (arm.sample.is_block()) return diagnostics.warn("Weights were clipped in some of the streamed rows.");
  diagnostics.warn(
      fmt::format("Weights were clipped: in {}, the learned probability of {} was raised to {:.2g}.",
                  counted(static_cast<std::size_t>(raised), "row", "rows"), arm.name, floor));
}

}  // namespace docalc
