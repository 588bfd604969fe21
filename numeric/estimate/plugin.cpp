#include <algorithm>
#include <cmath>
#include <unordered_map>

#include <docalc/base/hash.hpp>
#include <docalc/numeric/estimate/overlap.hpp>
#include <docalc/numeric/estimate/plugin.hpp>
#include <fmt/core.h>

namespace docalc {
namespace {

/// Some rows that stand for all, so that a replicate costs the same however large the data are (a "little
/// bootstrap", Kleiner and others 2014). Each combination of discrete values keeps some; if there are no
/// other values, one is enough and nothing is lost.
struct Digest {
  Sample sample;
  Numbers counts;
  Tunings tunings;
};

Digest digest_of(const Sample& sample, Draws random) {
  constexpr double enough = 4000;
  constexpr double enough_of_a_stratum = 30;
  std::vector<std::size_t> keys(sample.size());
  for (const Node node : sample.nodes()) {
    const Variable& variable = sample[node];
    for (std::size_t row = 0; row < keys.size() && variable.is_discrete(); ++row)
      keys[row] =
          mix(keys[row],
              static_cast<std::size_t>(std::ranges::lower_bound(variable.support, variable.values[row]) -
                                       variable.support.begin()));
  }
  struct Stratum {
    double rows = 0;
    double kept = 0;
  };
  std::unordered_map<std::size_t, Stratum> strata;
  for (const std::size_t key : keys) ++strata[key].rows;
  const bool discrete = sample.is_discrete(sample.nodes());
  Rows rows;
  for (const Row row : random.permutation(sample.size())) {
    Stratum& stratum = strata[keys[row]];
    if (stratum.kept >= (discrete ? 1
                                  : std::max(enough_of_a_stratum,
                                             stratum.rows * enough / static_cast<double>(sample.size()))))
      continue;
    ++stratum.kept;
    rows.push_back(row);
  }
  std::ranges::sort(rows);
  Numbers counts;
  for (const Row row : rows) counts.push_back(strata[keys[row]].rows / strata[keys[row]].kept);
  return {sample.subset(rows), std::move(counts)};
}

/// A model gives a number for any value, so the values that the term sets must be checked against the data.
void check_support(const Graph& graph, const Term& term, const WeightedSample& data, std::size_t threads,
                   Findings& findings) {
  const Sample& sample = data.sample;
  Setting treatment;
  NodeSet covariates;
  for (const Event& event : conditions_of(graph, term)) {
    const bool is_set = event.value.kind == Value::Kind::constant;
    if (is_set) sample.require(sample.setting_of({event}));
    if (is_set && sample[event.variable].is_discrete()) {
      treatment[event.variable] = sample.value_of(event);
    } else {
      covariates.insert(event.variable);
    }
  }
  // Discrete data have been reduced to their strata, and an empty one is named when it is needed.
  if (treatment.empty() || covariates.empty() || sample.is_discrete(sample.nodes())) return;
  if (std::ranges::count(findings.overlap, sample.describe(treatment), &Overlap::arm) > 0) return;
  sample.require(treatment);
  const Rows everyone = first_rows(sample.size());
  const Rows rows = sample.rows_with(treatment);
  const Arm arm{sample, covariates, treatment, rows, everyone, true};
  const Numbers chances = Smoother(data, covariates, sample.indicator(treatment), Family::logistic, threads)(
      sample.inputs(), everyone);
  Numbers weights;
  for (const Row row : rows) weights.push_back(1 / chances[row]);
  check_strata(arm, findings);
  check_propensity(arm, chances, weights, findings);
}

/// The mean and the variance of one formula's values.
std::pair<double, double> moments(const std::vector<Numbers>& runs, std::size_t formula) {
  Numbers values;
  for (const Numbers& run : runs) values.push_back(run[formula]);
  const auto count = static_cast<double>(runs.size());
  return {mean_of(values), std::pow(deviation_of(values), 2) * count / std::max(1.0, count - 1)};
}

}  // namespace

std::vector<Measured> estimate_by_plugin(const Graph& graph, const std::vector<Sample>& samples,
                                         const SourceOf& source_of, const std::vector<Expression>& formulas,
                                         std::size_t replicates, const Work& work, Findings& findings) {
  constexpr std::size_t draws = 20'000;
  constexpr std::size_t replicate_draws = 2000;
  std::vector<Digest> digests;
  digests.reserve(samples.size());
  std::vector<WeightedSample> whole;
  std::size_t rows = 0;
  for (const Sample& sample : samples) {
    Digest& digest = digests.emplace_back(digest_of(sample, {work.seed, 1}));
    const bool lossless = sample.is_discrete(sample.nodes());
    const Numbers counts = lossless ? digest.counts : Numbers(sample.size(), 1);
    whole.push_back({lossless ? digest.sample : sample, counts, counts,
                     digest.counts.size() < counts.size() ? &digest.tunings : nullptr});
    rows += counts.size();
  }

  for (const Expression& formula : formulas) {
    for (const Expression& term : terms_of(formula))
      check_support(graph, term.term(), whole[source_of(term.term())], work.threads, findings);
  }
  Integrator integrator(graph, std::move(whole), source_of, work.threads);
  const std::size_t most_runs = std::max<std::size_t>(6, 10 * rows / draws);
  std::vector<Numbers> runs;
  while (runs.empty() || (integrator.was_random() && runs.size() < most_runs)) {
    if (work.progress) work.progress(fmt::format("Integrating, run {}", runs.size() + 1));
    runs.push_back(integrator.values(formulas, mix(work.seed, runs.size()), draws));
  }
  findings.used_models = integrator.was_modelled();
  if (findings.used_models) {
    findings.assumptions.emplace_back(
        "The fitted conditionals are right: splines and products for means, scales and log odds; for a "
        "continuous variable, "
        "residuals of one shape, taken to be normal where its density is needed.");
  }

  std::vector<Numbers> replicated(replicates);
  work.run("Bootstrap replicate", replicates, [&](std::size_t replicate) {
    Draws random(work.seed, 2 + replicate);
    std::vector<WeightedSample> reweighted;
    for (const Digest& digest : digests) {
      Numbers& weights = reweighted
                             .emplace_back(WeightedSample{digest.sample, digest.counts, digest.counts,
                                                          nullptr, &digest.tunings})
                             .weights;
      for (double& weight : weights) weight = random.gamma(weight);
    }
    replicated[replicate] =
        Integrator(graph, std::move(reweighted), source_of, 1).values(formulas, work.seed, replicate_draws);
  });

  std::vector<Measured> results;
  for (std::size_t formula = 0; formula < formulas.size(); ++formula) {
    const auto [value, noise] = moments(runs, formula);
    const double variance = moments(replicated, formula).second + noise / static_cast<double>(runs.size());
    results.push_back({value, std::sqrt(variance), static_cast<double>(replicates - 1)});
  }
  return results;
}

}  // namespace docalc
