#include <algorithm>
#include <numbers>

#include <docalc/data/sources/summaries.hpp>
#include <fmt/format.h>

namespace docalc {
namespace {

/// What the engine groups by, and how a group's key becomes a cell.
struct GroupKey {
  std::string value;
  SqlColumn column;
  std::vector<double> stand_ins;  ///< If there are any, the key is the index of one.
};

GroupKey cut_key(const std::string& amount, const std::vector<double>& points) {
  GroupKey key{.value = "CASE", .column = {.type = SqlColumn::Type::whole}};
  for (std::size_t reached = 0; reached <= points.size(); ++reached) {
    const bool is_last = reached == points.size();
    key.value += fmt::format(" WHEN {} {} {} THEN {}", amount, is_last ? ">=" : "<",
                             sql_number(points[is_last ? reached - 1 : reached]), reached);
    const double low = reached > 0 ? points[reached - 1] : points.front() - 1 - std::abs(points.front());
    const double high = is_last ? low + 1 + std::abs(low) : points[reached];
    key.stand_ins.push_back(std::lerp(low, high, std::numbers::inv_pi));  // It is like no code.
  }
  key.value += " END";
  return key;
}

/// The engine adds up, as decimals, the weights that lose no digit there. Any other makes a group of its own.
std::string sum_of_weights(GroupKey& key, const std::vector<double>& codes) {
  const std::string weight = key.value;
  const bool is_whole = key.column.type == SqlColumn::Type::whole;
  std::string is_plain =
      is_whole ? weight + " >= 0" : fmt::format("({0} = 0 OR {0} BETWEEN 0.001 AND 1000000000)", weight);
  for (const double code : codes) is_plain += fmt::format(" AND {} <> {}", weight, sql_number(code));
  key.value = fmt::format("CASE WHEN {} THEN 1 ELSE {} END", is_plain, weight);
  const std::string exact =
      is_whole ? weight : fmt::format("CAST(CAST({} AS VARCHAR) AS DECIMAL(38, 19))", weight);
  return fmt::format("CAST(sum(CASE WHEN {} THEN {} END) AS VARCHAR)", is_plain, exact);
}

}  // namespace

WantedColumns::WantedColumns(Relation& from, Selection chosen)
    : relation(from), selection(std::move(chosen)) {
  for (const std::size_t field : selection.fields) columns.push_back(relation.columns()[field]);
}

std::vector<bool> WantedColumns::have_many(const ColumnRequest& request, std::size_t most, Look look) const {
  std::vector<SqlColumn> asked = columns;
  for (std::size_t index = 0; index < asked.size(); ++index) {
    if (selection.categorical[index] || (request.weight && index + 1 == asked.size())) asked[index] = {};
  }
  return relation.have_many(asked, most + request.na.size() + 1, look);  // The one is for NaN.
}

void count_rows(const WantedColumns& wanted, DistinctRows& sink) {
  const ColumnRequest& request = sink.request();
  const std::vector<std::string>& names = wanted.selection.names;
  Relation& relation = wanted.relation;
  sink.open(relation.origin(), wanted.selection);
  if (sink.most_values() != SIZE_MAX) {
    const std::vector<bool> many = wanted.have_many(request, sink.most_values(), Look::at_some);
    if (std::ranges::count(many, true) > 0) throw DistinctRows::TooManyValues{};
  }
  std::vector<GroupKey> keys;
  for (const SqlColumn& column : wanted.columns) keys.push_back({sql_name(column), column});
  for (std::size_t index = 0; index < keys.size() - (request.weight ? 1 : 0); ++index) {
    constexpr std::size_t few_enough = 100;
    const std::span column(&wanted.columns[index], 1);
    const auto points = request.cuts.find(names[index]);
    if (points == request.cuts.end() || wanted.selection.categorical[index] ||
        !relation.have_many(column, few_enough).front())
      continue;
    keys[index] =
        cut_key(checked_amounts(relation, column, {&names[index], 1}, request).front().sql, points->second);
  }
  SqlList aggregates = {"count(*)"};
  const std::vector<double> codes = missing_codes(request);
  if (request.weight && keys.back().column.is_number() && std::ranges::count(codes, 1) == 0)
    aggregates.push_back(sum_of_weights(keys.back(), codes));
  SqlList values;
  SqlList sent;
  for (const GroupKey& key : keys) {
    sent.push_back(sql_sent(key.value, key.column.type));
    values.push_back(sent.back() == key.value ? std::to_string(sent.size()) : key.value);
  }
  std::string sql = fmt::format("SELECT {}, {} FROM {} GROUP BY {}", sql_list(sent), sql_list(aggregates),
                                relation.from(), sql_list(values));
  const std::size_t most_groups =
      sink.most_values() == SIZE_MAX ? SIZE_MAX : DistinctRows::most_rows_of_few_values;
  if (most_groups != SIZE_MAX) sql += fmt::format(" LIMIT {}", most_groups + 1);
  std::size_t groups = 0;
  relation.recall(sql, [&](SqlRow row) {
    ++groups;
    Batch& batch = sink.add_row([&](std::size_t index, auto use) {
      const GroupKey& key = keys[index];
      const double bin = key.stand_ins.empty() ? NAN : number_in(row[index]);
      return std::isnan(bin) ? use_sql_cell(row[index], key.column, use)
                             : use(key.stand_ins.at(static_cast<std::size_t>(bin)));
    });
    const std::size_t rows =
        batch.repeats.emplace_back(static_cast<std::size_t>(number_in(row[keys.size()])));
    if (!request.weight) return;
    const auto* const sum = aggregates.size() > 1 ? std::get_if<std::string_view>(&row.back()) : nullptr;
    batch.weights.back() =
        sum != nullptr ? Rational::parse(*sum).value() : batch.weights.back() * Rational(rows);
  });
  if (groups > most_groups) throw DistinctRows::TooManyValues{};
  sink.close();
}

}  // namespace docalc
