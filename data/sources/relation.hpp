#pragma once

#include <map>

#include <docalc/data/sources/engine.hpp>

namespace docalc {

/// SQL for values, or for aggregates.
using SqlList = std::vector<std::string>;

/// At how many rows. A look at some may miss a column that has many values.
enum class Look : std::uint8_t { at_some, at_all };

/// One table of a database, and the SQL for asking about it. No text of a user's gets into a statement but
/// between quotes.
class Relation {
 public:
  /// Throws InputError if there is no such table.
  Relation(const Database& database, const ReadOptions& options);

  const Origin& origin() const { return origin_; }
  const std::vector<SqlColumn>& columns() const { return columns_; }
  /// Their names in the data, which SQL may know by others.
  const std::vector<std::string>& headings() const { return headings_; }
  const std::string& from() const { return from_; }
  /// False once a statement has failed or was stopped. The connection is then of no more use.
  bool is_sound() const { return is_sound_; }

  /// As `Engine::run`.
  std::vector<SqlColumn> run(const std::string& sql, const std::function<void(SqlRow)>& use);
  /// The same for a statement with few rows, which is not sent twice.
  void recall(const std::string& sql, const std::function<void(SqlRow)>& use);
  /// The aggregates over all rows. NULL is NaN.
  std::vector<double> totals(const SqlList& aggregates);
  /// Whether each of the columns is one of numbers, and has more than so many different ones.
  std::vector<bool> have_many(std::span<const SqlColumn> columns, std::size_t most, Look look = Look::at_all);

  /// Engines limit the length of a SELECT, so longer lists go in parts of this size.
  static constexpr std::size_t most_aggregates = 400;

 private:
  std::vector<double> totals(const SqlList& aggregates, const std::string& from);
  [[noreturn]] void ask_for_table();
  void restore_headings(const std::string& stored_names);

  Origin origin_;
  bool explain_;
  std::unique_ptr<Engine> engine_;
  std::string from_;
  std::vector<SqlColumn> columns_;
  std::vector<std::string> headings_;
  bool is_sound_ = true;
  std::map<std::string, std::vector<std::vector<std::variant<std::monostate, double, std::string>>>> answers_;
};

std::string sql_list(std::span<const std::string> items);
std::string sql_number(double number);
std::string sql_name(const SqlColumn& column);
/// The value, in a type that every engine can send.
std::string sql_sent(const std::string& value, SqlColumn::Type type);
/// The numbers that the request takes for missing.
std::vector<double> missing_codes(const ColumnRequest& request);
std::string sql_double(const SqlColumn& column);
/// The same, with NULL for all that is missing.
std::string sql_amount(const SqlColumn& column, const ColumnRequest& request);

/// NaN for NULL.
double number_in(const SqlCell& cell);

/// Calls `use` on the cell's number or `CellText`.
template <class Use>
auto use_sql_cell(const SqlCell& cell, const SqlColumn& column, Use use) {
  const auto* const text = std::get_if<std::string_view>(&cell);
  if (text == nullptr) return use(number_in(cell));
  const double number = column.is_number() ? plain_number_or_nan(*text) : NAN;
  return std::abs(number) < ColumnReader::whole_numbers_end ? use(number)
                                                            : use(CellText{*text, !column.is_number()});
}

}  // namespace docalc
