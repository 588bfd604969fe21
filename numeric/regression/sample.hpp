#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <docalc/data/weights.hpp>
#include <docalc/graph/graph.hpp>
#include <docalc/numeric/sampling.hpp>
#include <docalc/symbolic/term.hpp>

namespace docalc {

using Row = std::uint32_t;
using Rows = std::vector<Row>;
using Numbers = std::vector<double>;
/// A value for each of some variables.
using Setting = std::map<Node, double>;

NodeSet variables(const Setting& setting);

/// 0 to count - 1.
Rows first_rows(std::size_t count);
/// The values of some rows, indexed by row. The other rows have NaN.
Numbers scattered(const Numbers& values, std::span<const Row> rows, std::size_t size);

/// Rows of values, some of which may be the same in all.
struct Inputs {
  std::map<Node, std::span<const double>> columns;
  Setting fixed;   ///< These hide columns.
  Weights counts;  ///< How many units each row stands for.

  Inputs with(Setting setting) const { return {columns, std::move(setting), counts}; }
  Inputs with(Weights other) const { return {columns, fixed, std::move(other)}; }
  void gather(Node variable, std::span<const Row> rows, double* out) const;
};

/// A table, seen by a graph's nodes. Its discrete columns have their supports. A missing value is NaN.
class Sample {
 public:
  static constexpr std::size_t most_levels = 500;        ///< Of a category that has a column for each.
  static constexpr std::size_t most_shown_levels = 100;  ///< Of one whose balance is reported.

  /// Weights must be positive.
  Sample(const Graph& graph, Table table);
  /// The rows of all, one sample after another. One more variable, the `file`, says whose each row is.
  Sample(const Graph& graph, const std::vector<Sample>& samples);
  /// More rows of the data of `held`, which must outlive it. They have the same columns and supports.
  Sample(const Sample& held, Table block);

  bool is_block() const { return held_ != nullptr; }

  std::size_t size() const { return table_.size(); }
  const Table& table() const { return table_; }
  /// How many units each row stands for, and all or some rows together.
  const Weights& counts() const { return counts_; }
  double units() const { return counts_.total(); }
  double units(std::span<const Row> rows) const { return counts_.total(rows); }

  const Sampling& sampling() const { return sampling_; }
  /// The survey weight of a unit of each row, and that of all its units.
  const Weights& tilts() const { return sampling_.tilts(); }
  const Weights& weights() const { return weights_; }
  const Column& operator[](Node node) const { return table_.columns[positions_.at(node)]; }
  const NodeSet& nodes() const { return nodes_; }
  /// Only a sample made of several has it.
  std::optional<Node> file() const { return file_; }
  /// The variables that some row lacks.
  const NodeSet& incomplete() const { return incomplete_; }
  bool is_discrete(const NodeSet& nodes) const;
  Inputs inputs() const;
  /// If there are `counts`, the rows have those in place of their own.
  Sample subset(const Rows& rows, Numbers counts = {}) const;
  /// With these variables alone, of which there is at least one.
  Sample only(const NodeSet& variables) const;
  /// With one of its variable's values in each blank.
  Sample filled() const;

  /// The value that a constant names. Throws InputError if the column cannot have it.
  double value_of(const Event& event) const;
  Setting setting_of(const Events& events) const;
  /// Throws InputError, with the row, unless the column holds numbers.
  std::span<const double> numbers(Node node) const;
  /// For each row, 1 if it has these values and 0 if not.
  Numbers indicator(const Setting& setting) const;
  Rows rows_with(const Setting& setting) const { return rows_with(setting, first_rows(size())); }
  Rows rows_with(const Setting& setting, Rows among) const;
  /// Those that lack none of the variables.
  Rows rows_having(const NodeSet& variables, Rows among) const;
  /// Throws InputError or Undecided, with what there is instead, unless the data cover these values.
  void require(const Setting& setting) const;

  /// "X=1, Z=old"
  std::string describe(const Setting& setting) const;
  std::string place(Row row, Node node) const;
  const std::string& source() const { return table_.origin.name; }

 private:
  void index_columns(const Graph& graph);
  void weigh();

  Table table_;
  const Sample* held_ = nullptr;
  Weights counts_;
  Sampling sampling_;
  Weights weights_;
  std::optional<Node> file_;
  std::vector<Origin> origins_;  ///< By the value of the file.
  NodeSet incomplete_;
  NodeSet nodes_;
  std::map<Node, std::size_t> positions_;
};

/// Numbers the combinations of some discrete variables' values.
class Strata {
 public:
  /// Nothing if a variable is continuous, or there are more combinations than `most`.
  static std::optional<Strata> of(const Sample& sample, const NodeSet& variables, double most);

  std::size_t size() const { return size_; }
  /// `size()` for a row with a value that the sample lacks.
  Rows index(const Inputs& inputs, std::span<const Row> rows) const;
  Setting setting(std::size_t stratum) const;
  /// Each stratum's mean over these of the rows. NaN where it has none, and for the index `size()`.
  Numbers means(const Inputs& inputs, std::span<const Row> rows, std::span<const double> response) const;

 private:
  std::map<Node, Numbers> supports_;
  std::size_t size_ = 1;
};

}  // namespace docalc
