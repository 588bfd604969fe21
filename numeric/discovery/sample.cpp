#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <docalc/base/text.hpp>
#include <docalc/numeric/discovery/sample.hpp>
#include <fmt/format.h>

namespace docalc::discovery {
namespace {

/// `distinct` is empty if there are too many values.
Variable variable_of(const Column& column, const std::vector<double>& distinct, Numbers numbers) {
  const bool few_integers =
      !distinct.empty() && distinct.size() <= Column::most_discrete &&
      std::ranges::all_of(distinct, [](double value) { return value == std::round(value); });
  const bool discrete = column.is_categorical() || numbers == Numbers::levels ||
                        (numbers == Numbers::few_integers_are_levels && few_integers);
  if (!discrete) return {column};
  if (distinct.empty()) {
    throw InputError(fmt::format("the column {} has more than {} different values, too many for a category",
                                 column.name, Sample::most_levels),
                     "Leave it out if it only labels the rows, or else group its values.");
  }
  Variable variable{column, std::vector<std::uint8_t>(column.values.size()), distinct.size()};
  std::ranges::transform(column.values, variable.codes.begin(), [&](double value) {
    return static_cast<std::uint8_t>(std::ranges::lower_bound(distinct, value) - distinct.begin());
  });
  return variable;
}

Sample with_rows(Sample sample, const Weights& weights, const std::vector<std::uint32_t>& kept) {
  sample.weights = weights.of(kept);
  for (Variable& variable : sample.variables) {
    variable.column.assign(gathered(variable.column.values, kept));
    if (variable.is_discrete()) variable.codes = gathered(variable.codes, kept);
  }
  return sample;
}

}  // namespace

Sample Sample::of(const Table& table, Numbers numbers) {
  Sample sample{.weights = Weights(table)};
  if (sample.units() < least_rows) {
    throw InputError(fmt::format("{} has too few complete rows to test anything: {}", table.origin.name,
                                 table.rows.summary()),
                     fmt::format("It takes at least {}.", least_rows));
  }
  if (sample.units() > most_units) {
    throw InputError(
        fmt::format("{} has more than the limit of {} rows for a test", table.origin.name, most_units));
  }
  std::size_t width = 0;
  for (const Column& column : table.columns) {
    const std::vector<double> distinct =
        column.is_condensed ? std::vector<double>() : column.distinct(most_levels);
    if (distinct.size() == 1) sample.constant.push_back(column.name);
    if (distinct.size() != 1)
      width += sample.variables.emplace_back(variable_of(column, distinct, numbers)).width();
  }
  for (Variable& variable : sample.variables) variable.has_gaps = variable.column.has_gaps();
  if (width > most_columns) {
    throw InputError(
        fmt::format("{} has more than the limit of {} columns, counting one for each level of a category",
                    table.origin.name, most_columns));
  }
  std::ranges::sort(sample.variables, natural_less,
                    [](const Variable& variable) -> std::string_view { return variable.column.name; });
  return sample;
}

std::vector<std::string> Sample::names() const {
  std::vector<std::string> found(variables.size());
  std::ranges::transform(variables, found.begin(),
                         [](const Variable& variable) { return variable.column.name; });
  return found;
}

std::size_t Sample::discrete_count() const {
  return static_cast<std::size_t>(std::ranges::count_if(variables, &Variable::is_discrete));
}

bool Sample::has_gaps() const { return std::ranges::any_of(variables, &Variable::has_gaps); }

bool Sample::has_gaps(std::span<const Node> nodes) const {
  return std::ranges::any_of(nodes, [&](Node node) { return variables[node].has_gaps; });
}

Sample Sample::complete_in(std::span<const Node> nodes) const {
  Sample part{gathered(variables, nodes), weights};
  std::vector<std::uint32_t> kept(rows());
  std::iota(kept.begin(), kept.end(), 0);
  for (Variable& variable : part.variables) {
    if (std::exchange(variable.has_gaps, false))
      std::erase_if(kept, [&](std::uint32_t row) { return std::isnan(variable.column.values[row]); });
  }
  return with_rows(std::move(part), weights, kept);
}

Sample Sample::reweighted(const Weights& others) const {
  std::vector<std::uint32_t> kept;
  for (std::uint32_t row = 0; row < rows(); ++row) {
    if (others[row] > 0) kept.push_back(row);
  }
  return with_rows(*this, others, kept);
}

}  // namespace docalc::discovery
