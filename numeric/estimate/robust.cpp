#include <algorithm>
#include <ranges>
#include <utility>

#include <docalc/numeric/estimate/estimators.hpp>
#include <docalc/numeric/estimate/nest_estimator.hpp>

namespace docalc {
namespace {

/// Takes formulas apart into nests.
class Reducer {
 public:
  using Estimator = std::function<Linearised(const NestAt&)>;

  Reducer(const Nesting& nesting, Estimator estimator)
      : nesting_(nesting), sample_(nesting.sample), estimator_(std::move(estimator)) {}

  bool failed() const { return failed_; }

  Linearised value(const Expression& formula) {
    return arithmetic<Linearised>(formula, [&](const Expression& leaf) {
      if (const auto known = leaves_.find(leaf); known != leaves_.end()) return known->second;
      Linearised total;
      for (const Monomial& monomial : monomials_of(nesting_.graph, leaf)) total = total + value(monomial);
      return leaves_[leaf] = total;
    });
  }

 private:
  Linearised value(Monomial monomial) {
    constexpr std::size_t most_parts = 4000;
    failed_ = failed_ || ++parts_ > most_parts;
    if (failed_) return 1;
    Linearised product = monomial.coefficient;
    for (const Term& factor : std::exchange(monomial.factors, {})) {
      if (monomial.binds(factor)) {
        monomial.factors.push_back(factor);
      } else if (product.value() != 0) {  // A zero weight times an undefined conditional is zero.
        product = product * nested({.factors = {factor}});
      }
    }
    if (product.value() == 0) return product;
    if (const auto symbol = obstacle_to_nesting(monomial)) {
      const Column& variable = sample_[symbol->variable];
      failed_ = failed_ || !variable.is_discrete();
      monomial.coefficient = 1;
      Linearised total;
      for (const double each : variable.support)
        total = total + value(monomial.at(*symbol, Value::of(variable.text(each))));
      return product * total;
    }
    for (const Event& event : monomial.values) {
      sample_.numbers(event.variable);
      product = product * sample_.value_of(event);
    }
    if (!monomial.factors.empty()) product = product * nested(monomial);
    for (const Expression& divisor : monomial.divisors) product = product / value(divisor);
    return product;
  }

  Linearised nested(const Monomial& monomial) {
    const std::optional<NestAt> nest = nesting_.nest_of(monomial);
    failed_ = failed_ || !nest;
    return failed_ ? 1 : estimator_(*nest);
  }

  const Nesting& nesting_;
  const Sample& sample_;
  Estimator estimator_;
  std::map<Expression, Linearised> leaves_;
  std::size_t parts_ = 0;
  bool failed_ = false;
};

using NestPoints = std::map<Nest, std::vector<Setting>>;

/// Nothing if a formula has another shape.
std::optional<NestPoints> nests_in(const Nesting& nesting, const std::vector<Expression>& formulas) {
  constexpr std::size_t most_nests = 1000;
  NestPoints nests;
  Reducer trial(nesting, [&](const NestAt& at) {
    std::vector<Setting>& points = nests[at.first];
    if (std::ranges::count(points, at.second) == 0) points.push_back(at.second);
    return 1;
  });
  for (const Expression& formula : formulas) trial.value(formula);
  return trial.failed() || nests.size() > most_nests ? std::nullopt : std::optional(nests);
}

/// Each value of a variable that is set has regressions of its own, so X:M is just M in them.
NuisanceModels within_settings(NuisanceModels models, const NestPoints& nests) {
  if (!models.terms) return models;
  NodeSet set;
  for (const auto& [nest, points] : nests) {
    for (const Nest::Step& step : nest.steps) set |= variables(step.setting);
  }
  for (RegressionTerm& term : *models.terms)
    std::erase_if(term, [&](const Feature& feature) { return variables(feature).is_subset_of(set); });
  std::erase_if(*models.terms, [](const RegressionTerm& term) { return term.empty(); });
  return models;
}

}  // namespace

std::optional<std::vector<Measured>> estimate_robustly(const Estimands& estimands, Diagnostics& diagnostics) {
  const Graph& graph = estimands.graph;
  const std::vector<Sample>& files = estimands.samples;
  const Sample sample = files.size() == 1 ? files.front() : Sample(graph, files);
  const Course course(graph, sample, estimands.roles);
  const Nesting nesting{graph, sample, files, estimands.source_of, course};
  const std::optional<NestPoints> nests = nests_in(nesting, estimands.formulas);
  if (!nests) return std::nullopt;

  std::ranges::copy(course.assumptions(), std::back_inserter(diagnostics.assumptions));
  Roles roles = estimands.roles;
  for (const Course::Censor& censor : course.censors()) roles.needed.insert(censor.stay.variable);
  Gaps gaps(graph, sample, roles, course, estimands.models.execution, diagnostics);
  std::size_t steps = 0;
  for (const auto& [nest, points] : *nests) steps += nest.steps.size();
  const NuisanceModels models = within_settings(estimands.models, *nests);
  NestEstimator estimator(sample, roles, course, gaps, models, steps, diagnostics);
  std::optional<NestEstimator::Streamed> streamed;
  if (const auto all = *nests | std::views::keys; estimands.rest)
    streamed = estimator.stream({all.begin(), all.end()}, estimands.rest);
  for (const auto& [nest, points] : *nests) {
    if (!nest.modifiers.empty()) estimator.prepare(nest, points);
  }
  std::map<Nest, std::vector<Linearised>> estimates;
  Reducer reducer(nesting, [&](const NestAt& at) {
    if (streamed) return streamed->estimates.at(at.first);
    const std::vector<Setting>& points = nests->at(at.first);
    if (!estimates.contains(at.first)) estimates[at.first] = estimator.estimate(at.first, points);
    return estimates[at.first]
                    [static_cast<std::size_t>(std::ranges::find(points, at.second) - points.begin())];
  });
  std::vector<Measured> results;
  for (const Expression& formula : estimands.formulas) {
    const Linearised value = reducer.value(formula);
    results.push_back(streamed ? streamed->totals.measured(value) : value.measured(sample));
  }
  estimator.finish();
  return results;
}

}  // namespace docalc
