#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <docalc/base/rational.hpp>
#include <docalc/data/input.hpp>

/// The one data set, which every reader fills and every job uses.
namespace docalc {

/// The items at these positions.
template <class Items>
auto gathered(const Items& items, std::span<const std::uint32_t> positions) {
  std::vector<typename Items::value_type> found(positions.size());
  for (std::size_t i = 0; i < found.size(); ++i) found[i] = items[positions[i]];
  return found;
}

/// Finite numbers, or indices of levels; NaN marks a missing cell. TRUE and yes are the number 1. Copies
/// share the values.
struct Column {
  /// Where models are fitted, a column of more numbers than this is continuous.
  static constexpr std::size_t most_discrete = 10;

  std::string name;
  std::vector<std::string> levels;  ///< In natural order. Empty for a numeric column.
  std::span<const double> values;
  std::shared_ptr<const void> owner;
  std::vector<std::string> truth_words;  ///< The cells of a numeric column that were read as 1 and 0.
  std::vector<double> support;           ///< Its values in ascending order, if a job takes it to be discrete.
  bool is_declared_categorical = false;
  bool is_declared_numeric = false;  ///< Its numbers are to be taken as they are, however odd.
  bool is_condensed = false;         ///< Its numbers are made up, and have only the moments of the true ones.
  ValueLabels value_labels;  ///< Those of the codes that it has. Its values or levels remain the codes.

  static Column of(std::string name, std::vector<double> values, std::vector<std::string> levels = {});
  void assign(std::vector<double> cells);
  /// Renumbers the cells for other levels, among which are all that occur.
  void recode(std::vector<std::string> other_levels);

  /// Makes a level of each number.
  void make_categorical();
  /// That, and one more level for the missing cells.
  void label_gaps(const std::string& label);

  bool is_categorical() const { return !levels.empty(); }
  bool is_discrete() const { return !support.empty(); }
  bool has_gaps() const;
  /// Its least and its greatest value.
  std::pair<double, double> range() const;
  /// Its values in ascending order, or none if there are more than `most`.
  std::vector<double> distinct(std::size_t most = SIZE_MAX) const;
  /// The level's name, or the number.
  std::string text(double value) const;
  /// "X=1"
  std::string equals(double value) const;
  /// What a value as a query spells it is here. Any number is a value of a numeric column.
  std::optional<double> find(std::string_view text) const;
};

/// The level that the text names: the same, or the same but for letter case, or the same number. Yes and no
/// are numbers only where all levels are 1 or 0.
std::optional<std::size_t> find_level(std::span<const std::string> levels, std::string_view text);

/// 1 is "low" and 2 is "high"
std::string legend_of(const ValueLabels& labels);

/// The line of each row. A run of consecutive lines takes the memory of one.
class Lines {
 public:
  void push_back(std::size_t line) {
    if (runs_.empty() || line != last_ + 1) runs_.emplace_back(size_, line);
    last_ = line;
    ++size_;
  }
  std::size_t operator[](std::size_t row) const;
  /// Those of some rows, in any order. Copies share them.
  Lines of(std::span<const std::uint32_t> rows) const;

 private:
  std::shared_ptr<const std::vector<std::size_t>> picked_;  ///< They come before the runs.
  std::vector<std::pair<std::size_t, std::size_t>> runs_;   ///< The first row of each, and its line.
  std::size_t size_ = 0;
  std::size_t last_ = 0;
};

/// What became of the rows.
struct RowTally {
  struct Gap {
    std::string column;
    std::size_t rows = 0;
  };
  std::size_t used = 0;
  std::size_t dropped = 0;
  std::vector<Gap> missing;    ///< The columns for whose missing values rows were dropped.
  std::size_t incomplete = 0;  ///< The rows that were used though they lack a value.
  std::vector<Gap> blanks;     ///< The columns in which they do.
  std::size_t outside = 0;     ///< The rows that were left out as of another population, or not selected.
  std::size_t weightless = 0;  ///< Those that were left out for a survey weight of 0.

  /// "1566 rows used; 63 dropped for missing values (63 in wt82_71)"
  std::string summary() const;
  /// True unless every row was used, and had every value.
  bool is_notable() const { return dropped + incomplete + outside + weightless > 0; }
};

/// How the rows were drawn. It stays whole when rows are left out. A column that was not given has no name.
struct SamplingDesign {
  Column weight;   ///< For how many in the population each unit stands, up to a factor. Without values, one.
  Column stratum;  ///< An index of the `sizes`.
  Column cluster;  ///< Numbered through all strata. NaN, or no values, where units were drawn one by one.
  /// How many clusters, or else units, each stratum had. Empty for a simple random sample.
  std::vector<double> sizes;
  std::size_t clusters = 0;
  /// Where whole clusters are treated: the columns of a model that are the same in all rows of a cluster.
  std::size_t absorbed = 0;
};

/// Rows of some columns. A reader gives every row; which of them a job uses is decided afterwards.
struct Table {
  /// The equal rows that were merged into one.
  struct Count {
    std::size_t rows = 0;
    Rational weight;  ///< Their number, or the sum of their weights, which may be 0.
  };

  Origin origin;
  std::vector<Column> columns;
  RowTally rows;
  Column weight;              ///< How many units each row stands for. Without values, one.
  std::vector<Count> counts;  ///< For each row, if equal ones were merged.
  Lines lines;
  SamplingDesign design;

  std::size_t size() const { return columns.empty() ? 0 : columns.front().values.size(); }
  /// Null if there is none.
  const Column* find(std::string_view name) const;
  /// "study.csv, line 12, column age"
  std::string place(std::size_t row, const Column& column) const;
  /// The exact sum of the counts' weights.
  Rational total_count() const;

  /// Leaves just these rows, in this order. The tally, the levels and the supports stay as they are.
  void keep(std::span<const std::uint32_t> kept);
  template <class Wanted>
  void keep_if(Wanted wanted) {
    std::vector<std::uint32_t> kept;
    for (std::uint32_t row = 0; row < size(); ++row) {
      if (wanted(row)) kept.push_back(row);
    }
    if (kept.size() < size()) keep(kept);
  }
  /// Sorts rows that have counts, and merges those that are equal. A missing value comes last.
  void merge_equal_rows();
};

/// The rows that lack no value, and the levels that they have. The others go into the tally. Throws
/// InputError if there is none.
Table complete_rows(Table table);
/// The same, but only the values that are needed count.
Table complete_rows(Table table, const std::function<bool(const Column&, std::size_t row)>& is_needed);
/// The same of merged rows, in ascending order, and with each column's support. It also refuses rows that
/// weigh nothing, and the margins of a table of counts.
Table complete_counts(Table table);

/// Adds to the tally the rows that lack one of these columns, as used all the same. Rows that are apart count
/// by their weights.
void tally_blanks(Table& table, const std::vector<std::string>& names);

}  // namespace docalc
