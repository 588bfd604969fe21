#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include <docalc/numeric/discovery/contingency.hpp>

namespace docalc::discovery {
namespace {

/// Calls `visit` with the counts of each stratum that has two units or more, by the levels of a and then b,
/// and with their sum.
template <class Visit>
void for_each_table(const Variable& a, const Variable& b, const Strata& strata, Visit visit) {
  const std::size_t size = a.levels * b.levels;
  const std::size_t rows = strata.of_row.size();
  const auto cell_of = [&](std::size_t row) { return (a.codes[row] * b.levels) + b.codes[row]; };
  if (strata.count * size <= rows) {
    std::vector<std::uint32_t> tables(strata.count * size);
    for (std::size_t row = 0; row < rows; ++row)
      tables[(strata.of_row[row] * size) + cell_of(row)] += strata.units(row);
    for (std::size_t start = 0; start < tables.size(); start += size) {
      const auto table = std::span(tables).subspan(start, size);
      if (const std::size_t total = std::reduce(table.begin(), table.end()); total > 1) visit(table, total);
    }
    return;
  }
  // All tables would outgrow the data. After a counting sort of the rows' cells by stratum, one serves for
  // all.
  std::vector<std::size_t> ends(strata.count + 1);
  for (const std::uint32_t stratum : strata.of_row) ++ends[stratum + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<std::pair<std::uint32_t, std::uint32_t>> cells(rows);
  for (std::size_t row = 0; row < rows; ++row)
    cells[ends[strata.of_row[row]]++] = {cell_of(row), strata.units(row)};
  std::vector<std::uint32_t> table(size);
  for (std::size_t stratum = 0, begin = 0; stratum < strata.count; begin = ends[stratum++]) {
    const auto own = std::span(cells).subspan(begin, ends[stratum] - begin);
    std::size_t total = 0;
    for (const auto& [cell, units] : own) total += units;
    if (total < 2) continue;
    std::ranges::fill(table, 0);
    for (const auto& [cell, units] : own) table[cell] += units;
    visit(table, total);
  }
}

}  // namespace

Strata::Strata(const Sample& sample, std::span<const Node> variables)
    : weights(sample.weights), of_row(sample.rows()) {
  for (const Node variable : variables) refine(sample.variables[variable]);
}

void Strata::refine(const Variable& variable) {
  if (count * variable.levels <= of_row.size()) {
    const auto levels = static_cast<std::uint32_t>(variable.levels);
    for (std::size_t row = 0; row < of_row.size(); ++row)
      of_row[row] = of_row[row] * levels + variable.codes[row];
    count *= variable.levels;
    return;
  }
  std::vector<std::uint32_t> numbers(count * variable.levels);
  std::uint32_t used = 0;
  for (std::size_t row = 0; row < of_row.size(); ++row) {
    std::uint32_t& number = numbers[of_row[row] * variable.levels + variable.codes[row]];
    if (number == 0) number = ++used;
    of_row[row] = number - 1;
  }
  count = used;
}

double Strata::concentration() const {
  std::vector<std::uint32_t> sizes(count);
  for (std::size_t row = 0; row < of_row.size(); ++row) sizes[of_row[row]] += units(row);
  double sum = 0;
  for (const double size : sizes) sum += size > 1 ? size * std::log(size) : 0;
  return sum;
}

Contingency::Contingency(std::size_t units)
    : logs_(std::min(units, std::size_t{1} << 20U) + 1), log_factorials_(logs_.size()) {
  for (std::size_t count = 1; count < logs_.size(); ++count) logs_[count] = std::log(real(count));
  std::partial_sum(logs_.begin(), logs_.end(), log_factorials_.begin());
}

double Contingency::log_choose(std::size_t n, std::size_t k) const {
  const auto log_factorial = [&](std::size_t count) {
    if (count < logs_.size()) return log_factorials_[count];
    const double x = real(count);  // Stirling's series.
    return x * (std::log(x) - 1) + std::log(2 * std::numbers::pi * x) / 2 + 1 / (12 * x);
  };
  return log_factorial(n) - log_factorial(k) - log_factorial(n - k);
}

// Given the margins, each cell is hypergeometric.
double Contingency::expected_g_squared(std::span<const std::size_t> rows,
                                       std::span<const std::size_t> columns, std::size_t total) const {
  constexpr double large_count = 10;
  double sum = 0;
  for (const std::size_t row : rows) {
    for (const std::size_t column : columns) {
      const double mean = real(row) * real(column) / real(total);
      if (mean >= large_count) {
        sum +=
            (1 - real(row) / real(total)) * (1 - real(column) / real(total)) * real(total) / real(total - 1);
        continue;
      }
      const std::size_t most = std::min({row, column, static_cast<std::size_t>(3 * mean) + 8});
      for (std::size_t count = std::max(row + column, total + 1) - total; count <= most; ++count) {
        const double chance = std::exp(log_choose(row, count) + log_choose(total - row, column - count) -
                                       log_choose(total, column));
        sum += 2 * chance * real(count) * (log_of(count) + log_of(total) - log_of(row) - log_of(column));
      }
    }
  }
  return sum;
}

Association Contingency::association(const Variable& a, const Variable& b, const Strata& strata) const {
  Association found;
  std::vector<std::size_t> rows;
  std::vector<std::size_t> columns;
  for_each_table(a, b, strata, [&](std::span<const std::uint32_t> table, std::size_t total) {
    rows.assign(a.levels, 0);
    columns.assign(b.levels, 0);
    for (std::size_t i = 0; i < a.levels; ++i) {
      for (std::size_t j = 0; j < b.levels; ++j) {
        const std::size_t count = table[i * b.levels + j];
        rows[i] += count;
        columns[j] += count;
        found.g_squared += 2 * real(count) * (log_of(count) + log_of(total));
      }
    }
    for (std::vector<std::size_t>* const margin : {&rows, &columns}) {
      std::erase(*margin, 0);
      for (const std::size_t count : *margin) found.g_squared -= 2 * real(count) * log_of(count);
    }
    if (rows.size() > 1 && columns.size() > 1) found.freedom += expected_g_squared(rows, columns, total);
  });
  const double excess = std::max(found.g_squared - found.freedom, 0.0);
  found.cramers_v =
      std::min(std::sqrt(excess / strata.weights.total() / real(std::min(a.levels, b.levels) - 1)), 1.0);
  return found;
}

}  // namespace docalc::discovery
