#include <algorithm>

#include <docalc/base/option.hpp>
#include <docalc/data/sources/summaries.hpp>
#include <docalc/data/suspects.hpp>
#include <fmt/format.h>

namespace docalc {
namespace {

std::vector<Extreme> extremes_in(Relation& relation, const std::string& value, double sign) {
  std::vector<Extreme> found;
  relation.recall(
      fmt::format("SELECT {0}, count(*) FROM {1} WHERE {0} IS NOT NULL GROUP BY 1 ORDER BY 1 {2} LIMIT {3}",
                  value, relation.from(), sign > 0 ? "DESC" : "ASC", Tails::most),
      [&](SqlRow row) { found.push_back({sign * number_in(row[0]), number_in(row[1])}); });
  return found;
}

std::string sql_count_between(const std::string& value, double least, double most) {
  return fmt::format("count(CASE WHEN {} BETWEEN {} AND {} THEN 1 END)", value, sql_number(least),
                     sql_number(most));
}

}  // namespace

std::vector<Amount> checked_amounts(Relation& relation, std::span<const SqlColumn> columns,
                                    std::span<const std::string> names, const ColumnRequest& request) {
  if (columns.empty()) return {};
  std::vector<Amount> amounts;
  SqlList aggregates;
  for (const SqlColumn& column : columns) {
    amounts.push_back({sql_amount(column, request)});
    for (const char* const function : {"min", "max", "avg", "count"})
      aggregates.push_back(fmt::format("{}({})", function, amounts.back().sql));
  }
  aggregates.emplace_back("count(*)");
  const std::vector<double> totals = relation.totals(aggregates);
  const auto facts_of = [&](std::size_t index) {
    return std::tuple(totals[4 * index], totals[4 * index + 1], totals[4 * index + 2], totals[4 * index + 3]);
  };
  const auto is_doubted = [&](std::size_t index) {
    return std::ranges::count(request.numeric, names[index]) == 0;
  };

  // One more scan counts the usual codes in all columns. Only what looks odd costs any further one.
  std::map<std::pair<std::size_t, double>, std::size_t> positions;
  aggregates.clear();
  for (std::size_t index = 0; index < amounts.size(); ++index) {
    const auto [least, most, mean, count] = facts_of(index);
    if (!std::isfinite(mean))
      throw InputError(relation.origin().at(0, names[index]) + ": a value is not a finite number");
    amounts[index].mean = mean;
    amounts[index].has_gaps = count < totals.back();
    if (!amounts[index].has_gaps) amounts[index].sql = sql_double(columns[index]);
    for (const double code : Tails::usual_codes) {
      if (!is_doubted(index) || code < least || most < code) continue;
      positions[{index, code}] = aggregates.size();
      aggregates.push_back(sql_count_between(amounts[index].sql, code, code));
    }
  }
  const std::vector<double> heaps = relation.totals(aggregates);
  for (std::size_t index = 0; index < amounts.size(); ++index) {
    if (!is_doubted(index)) continue;
    const std::string& value = amounts[index].sql;
    Tails tails;
    if (const auto [least, most, mean, count] = facts_of(index);
        Tails::is_code_like(least) || Tails::is_code_like(most)) {
      tails.top = extremes_in(relation, value, 1);
      tails.bottom = extremes_in(relation, value, -1);
    }
    tails.units_around = [&](double code) -> std::pair<double, double> {
      const double at = positions.contains({index, code}) ? heaps[positions.at({index, code})] : 0;
      if (at == 0) return {};
      return {
          at,
          relation.totals({sql_count_between(value, code - Tails::nearby, code + Tails::nearby)}).front() -
              at};
    };
    tails.refuse_codes(names[index], [&](double /*code*/) { return relation.origin().at(0, names[index]); });
  }
  return amounts;
}

}  // namespace docalc
