#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <docalc/data/weights.hpp>
#include <docalc/graph/node_set.hpp>

/// Testing a graph against data, and learning one from them.
namespace docalc::discovery {

/// Which columns of numbers count as categories.
enum class Numbers : std::uint8_t {
  few_integers_are_levels,
  continuous,
  levels,
};

struct Variable {
  Column column;
  std::vector<std::uint8_t> codes;  ///< For a discrete variable, the level of each row.
  std::size_t levels = 0;           ///< 0 for a continuous variable.

  bool has_gaps = false;

  bool is_discrete() const { return levels > 0; }
  /// The columns that stand for it in a regression: itself, or an indicator for each level but one.
  std::size_t width() const { return is_discrete() ? levels - 1 : 1; }
};

/// A table, seen by variables that are numbered as the nodes of a graph are, in the natural
/// order of their names. So nothing depends on the order of a file's columns.
struct Sample {
  static constexpr std::size_t least_rows = 10;
  static constexpr std::uint32_t most_units = 4'000'000'000;
  static constexpr std::size_t most_levels = 100;
  static constexpr std::size_t most_columns = 5000;  ///< Counting indicators.

  std::vector<Variable> variables;
  Weights weights;                    ///< Positive whole numbers.
  std::vector<std::string> constant;  ///< The columns that were left out, since they have a single value.

  /// Throws InputError past the limits above.
  static Sample of(const Table& table, Numbers numbers);

  Node size() const { return static_cast<Node>(variables.size()); }
  std::size_t rows() const { return weights.size(); }
  double units() const { return weights.total(); }
  std::vector<std::string> names() const;
  std::size_t discrete_count() const;
  /// The rows that have a weight among these, with it.
  Sample reweighted(const Weights& others) const;
  bool has_gaps() const;
  bool has_gaps(std::span<const Node> nodes) const;
  /// These variables, numbered in this order, in the rows that have them all.
  Sample complete_in(std::span<const Node> nodes) const;
};

}  // namespace docalc::discovery
