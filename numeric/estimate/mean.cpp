#include <algorithm>
#include <utility>

#include <docalc/base/text.hpp>
#include <docalc/numeric/estimate/adjustment.hpp>
#include <docalc/symbolic/traversal.hpp>
#include <fmt/format.h>

namespace docalc {
namespace {

bool is_factual(const Event& event) { return event.world.empty(); }
bool is_set(const Event& event) { return event.world.empty() && event.value.kind != Value::Kind::random; }

/// The outcomes of a term and its conditions, if doing were seeing.
std::optional<std::pair<Events, Setting>> as_seen(const Sample& sample, const Term& term) {
  Events outcomes = term.outcomes;
  Setting given = sample.setting_of(joined(term.actions, term.observations));
  for (Event& outcome : outcomes) {
    for (const Event& set : std::exchange(outcome.world, {})) {
      if (is_set(set) && sample.nodes().contains(set.variable)) given[set.variable] = sample.value_of(set);
    }
  }
  if (variables(outcomes).size() < outcomes.size() || variables(outcomes).intersects(variables(given)))
    return std::nullopt;
  return std::pair(outcomes, given);
}

}  // namespace

std::optional<Mean> Mean::of(const Term& term) {
  const Events& world = term.outcomes.front().world;
  Mean mean{term.outcomes, joined(term.actions, world)};
  for (Event& outcome : mean.outcomes) {
    if (std::exchange(outcome.world, {}) != world) return std::nullopt;
  }
  const NodeSet treated = variables(mean.treatments);
  mean.factual = only(term.observations, treated);
  mean.subgroup = without(term.observations, treated);
  const bool fits = (world.empty() || term.actions.empty()) && std::ranges::all_of(mean.treatments, is_set) &&
                    std::ranges::all_of(term.observations, is_factual) &&
                    variables(term.observations).size() == term.observations.size() &&
                    variables(mean.outcomes).size() == mean.outcomes.size() &&
                    !variables(mean.outcomes).intersects(treated | variables(term.observations)) &&
                    (mean.factual.empty() || variables(mean.factual) == treated);
  return fits ? std::optional(mean) : std::nullopt;
}

Column response_of(const Sample& sample, const Events& outcomes) {
  if (outcomes.front().value.kind == Value::Kind::random) {
    sample.numbers(outcomes.front().variable);
    return sample[outcomes.front().variable];
  }
  const Setting setting = sample.setting_of(outcomes);
  for (const auto& [node, value] : setting) {
    const Column& variable = sample[node];
    if (variable.is_discrete() || sample.is_block() || sample.units(sample.rows_with({{node, value}})) > 1)
      continue;
    throw InputError(fmt::format("column {} is continuous, so the data give no probability of {}",
                                 printable(variable.name), variable.equals(value)),
                     fmt::format("Ask for its mean: E[{} | ...].", printable(variable.name)));
  }
  const Rows recorded = sample.rows_having(variables(outcomes), first_rows(sample.size()));
  return Column::of(sample.describe(setting),
                    scattered(gathered(sample.indicator(setting), recorded), recorded, sample.size()));
}

std::optional<double> association(const Sample& whole, const Term& term, bool curved) {
  Sample sample = whole.only(all_variables(term.events()) & whole.nodes());
  if (!sample.incomplete().empty()) {
    const Rows complete = sample.rows_having(sample.nodes(), first_rows(sample.size()));
    if (complete.empty()) return std::nullopt;
    sample = sample.subset(complete);
  }
  const auto seen = as_seen(sample, term);
  if (!seen) return std::nullopt;
  const auto& [outcomes, given] = *seen;
  Setting discrete;
  NodeSet continuous;
  for (const auto& [node, value] : given) {
    if (sample[node].is_discrete() && (curved || sample[node].is_categorical())) {
      discrete[node] = value;
    } else {
      continuous.insert(node);
    }
  }
  const Column response = response_of(sample, outcomes);
  Rows rows = sample.rows_with(discrete);
  if (rows.empty()) return std::nullopt;
  if (continuous.empty()) return sample.weights().mean(response.values, rows);
  const auto design = std::make_shared<const Design>(curved && continuous.size() == 1
                                                         ? Design::curve(sample, continuous.front())
                                                         : Design(sample, main_effects(sample, continuous)));
  return Glm(design, {sample.inputs(), std::move(rows), response.values, Family::linear, sample.tilts()})
      .means({{}, given}, Rows{0})
      .front();
}

std::optional<Averaged> association_by_row(const Sample& sample, const Term& term) {
  const auto seen = as_seen(sample, term);
  if (!seen || !sample.is_discrete(variables(seen->second))) return std::nullopt;
  const Column response = response_of(sample, seen->first);
  Averaged averaged{Numbers(sample.size()), Numbers(sample.size())};
  for (const Row row : sample.rows_having(all_variables(term.events()), sample.rows_with(seen->second))) {
    averaged.weights[row] = sample.tilts()[row];
    averaged.values[row] = response.values[row];
  }
  return averaged;
}

}  // namespace docalc
