#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include <docalc/base/option.hpp>
#include <docalc/base/text.hpp>
#include <docalc/data/cell.hpp>
#include <docalc/data/suspects.hpp>
#include <docalc/data/weights.hpp>

namespace docalc {
namespace {

bool is_beyond_doubt(const Column& column) { return column.is_categorical() || column.is_declared_numeric; }

double units_of(const Table& table, std::size_t row) {
  if (!table.counts.empty()) return table.counts[row].weight.to_double();
  return table.weight.values.empty() ? 1 : std::fmax(table.weight.values[row], 0);
}

/// The outermost few values at one end, from the outside in.
std::vector<Extreme> extremes_of(const Table& table, const Column& column, double sign) {
  constexpr std::size_t most = Tails::most;
  std::map<double, double, std::greater<>> kept;
  double lowest = -HUGE_VAL;
  const std::span<const double> values = column.values;
  for (auto cell = values.begin();; ++cell) {
    cell = std::find_if(cell, values.end(), [=](double value) { return sign * value >= lowest; });
    if (cell == values.end()) break;
    kept[sign * *cell] += units_of(table, static_cast<std::size_t>(cell - values.begin()));
    if (kept.size() > most) kept.erase(std::prev(kept.end()));
    if (kept.size() == most) lowest = kept.rbegin()->first;
  }
  std::vector<Extreme> found;
  found.reserve(kept.size());
  for (const auto& [height, units] : kept) found.push_back({height, units});
  return found;
}

/// Whether the values up to `last` are cut off from the rest, whose other end is at `far_end`.
bool stands_apart(std::span<const Extreme> extremes, std::size_t last, double sign, double far_end) {
  const std::span rest = extremes.subspan(last + 1);
  const auto [height, units] = extremes[last];
  const double gap = height - rest[0].height;
  const std::size_t steps = std::min<std::size_t>(3, rest.size() - 1);
  const double spacing = (rest[0].height - rest[steps].height) / static_cast<double>(steps);
  const bool is_repeated = units >= 3;
  const bool is_only_negative = sign < 0 && height > 0 && rest[0].height <= 0;
  if (is_repeated && is_only_negative && gap > spacing) return true;
  if (std::abs(height) < 9.5) return is_repeated && gap >= 3 && rest[0].height - rest[1].height == 1;
  return gap > 2 * (rest[0].height - far_end) || (is_repeated && gap > 3 * spacing);
}

Tails tails_of(const Table& table, const Column& column) {
  const auto units_around = [&](double code) {
    std::pair<double, double> units;
    for (std::size_t row = 0; row < column.values.size(); ++row) {
      const double distance = std::abs(column.values[row] - code);
      if (distance <= Tails::nearby) (distance == 0 ? units.first : units.second) += units_of(table, row);
    }
    return units;
  };
  return {.top = extremes_of(table, column, 1),
          .bottom = extremes_of(table, column, -1),
          .units_around = units_around};
}

/// The few values past a gap that is so many times as wide as the range of the others.
std::vector<double> outliers_of(const Table& table, const Column& column, double times) {
  std::vector<double> found;
  if (is_beyond_doubt(column)) return found;
  const Weights weights(table);
  const std::vector<double> deciles = weights.quantiles(column.values, {0.1, 0.9});
  for (const double sign : {1, -1}) {
    const std::vector<Extreme> extremes = extremes_of(table, column, sign);
    double units = 0;
    std::size_t count = 0;
    for (std::size_t i = 0; i + 1 < extremes.size(); ++i) {
      units += extremes[i].units;
      if (units > std::max(1.0, weights.total() / 50)) break;
      // A long tail has wide gaps by nature.
      const double reach = extremes[i + 1].height - sign * deciles[sign > 0 ? 0 : 1];
      const double tail = std::max(1.0, reach / (deciles[1] - deciles[0]) / 2);
      if (reach > 0 && extremes[i].height - extremes[i + 1].height > times * reach * tail) count = i + 1;
    }
    for (const Extreme& extreme : std::span(extremes).first(count)) found.push_back(sign * extreme.height);
  }
  return found;
}

std::string first_place(const Table& table, const Column& column, double value) {
  return table.place(
      static_cast<std::size_t>(std::ranges::find(column.values, value) - column.values.begin()), column);
}

[[noreturn]] void refuse_number(const std::string& place, const std::string& column, double value,
                                std::string_view doubt) {
  const std::string text = number_text(value);
  throw InputError(
      fmt::format("{}: {} {}", place, text, doubt),
      with_options("Take it for a missing value with `na {}`, or for a true one with `numeric {}`.", text,
                   printable(column)));
}

}  // namespace

// 7 to 9, 97 to 99, 777, 888, 99.9 and their kin, with either sign; and -1 to -6.
bool Tails::is_code_like(double value) {
  std::string digits = number_text(std::abs(value));
  const bool is_whole = std::erase(digits, '.') == 0;
  const auto all_are = [&](char digit) { return digits.find_first_not_of(digit) == std::string::npos; };
  if (!is_whole) return all_are('9');
  if (digits.size() == 1) return value < 0 || value >= 7;
  return all_are('7') || all_are('8') ||
         (digits.back() >= '7' && digits.find_first_not_of('9') >= digits.size() - 1);
}

void Tails::refuse_codes(const std::string& column,
                         const std::function<std::string(double)>& place_of) const {
  const auto refuse = [&](double code) {
    refuse_number(place_of(code), column, code,
                  "stands apart from the other numbers, and may be a code for a missing value");
  };
  for (const double sign : {1, -1}) {
    const std::vector<Extreme>& near = sign > 0 ? top : bottom;
    const std::vector<Extreme>& far = sign > 0 ? bottom : top;
    for (std::size_t i = 0; i + 2 < near.size() && is_code_like(sign * near[i].height); ++i) {
      if (stands_apart(near, i, sign, -far.front().height)) refuse(sign * near[i].height);
    }
  }
  if (!bottom.empty() && bottom.size() <= Column::most_discrete) return;
  for (const double code : usual_codes) {
    if (!bottom.empty() && (code < -bottom.front().height || top.front().height < code)) continue;
    if (const auto [at, near] = units_around(code); at >= 5 && at > near) refuse(code);
  }
}

void refuse_codes(const Table& table, const Column& column) {
  if (is_beyond_doubt(column)) return;
  tails_of(table, column).refuse_codes(column.name, [&](double code) {
    return first_place(table, column, code);
  });
}

CodesBeyond::CodesBeyond(const Table& sample) : sample_(sample) {
  for (const Column& column : sample.columns) ends_.push_back({column.range()});
}

void CodesBeyond::add(const Table& block) {
  for (std::size_t index = 0; index < ends_.size(); ++index) {
    const Column& column = block.columns[index];
    auto& [range, beyond] = ends_[index];
    for (std::size_t row = 0; row < block.size() && !is_beyond_doubt(column); ++row) {
      if (const double value = column.values[row]; value < range.first || value > range.second)
        beyond.try_emplace(value, 0, block.lines[row]).first->second.first += units_of(block, row);
    }
  }
}

void CodesBeyond::refuse() const {
  for (std::size_t index = 0; index < ends_.size(); ++index) {
    const Column& column = sample_.columns[index];
    const auto& beyond = ends_[index].beyond;
    if (beyond.empty()) continue;
    std::vector<double> values(column.values.begin(), column.values.end());
    std::vector<double> units(values.size());
    for (std::size_t row = 0; row < units.size(); ++row) units[row] = units_of(sample_, row);
    for (const auto& [value, seen] : beyond) {
      values.push_back(value);
      units.push_back(seen.first);
    }
    Table both;
    both.weight.assign(std::move(units));
    const Column all = Column::of(column.name, std::move(values));
    tails_of(both, all).refuse_codes(column.name, [&](double code) {
      return beyond.contains(code) ? sample_.origin.at(beyond.at(code).second, column.name)
                                   : first_place(sample_, column, code);
    });
  }
}

void refuse_outliers(const Table& table, const Column& column) {
  for (const double value : outliers_of(table, column, 6)) {
    refuse_number(first_place(table, column, value), column.name, value,
                  "is so far from the other numbers that it would rule the estimate");
  }
}

std::optional<std::size_t> blank_outliers(const Table& table, Column& column) {
  const std::vector<double> outliers = outliers_of(table, column, 1);
  if (outliers.empty() || !column.distinct(Column::most_discrete).empty()) return std::nullopt;
  const auto is_wild = [&](double value) { return std::ranges::count(outliers, value) > 0; };
  std::vector<double> cells(column.values.begin(), column.values.end());
  const auto first = static_cast<std::size_t>(std::ranges::find_if(cells, is_wild) - cells.begin());
  std::ranges::replace_if(cells, is_wild, NAN);
  column.assign(std::move(cells));
  return first;
}

}  // namespace docalc
