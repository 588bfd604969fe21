#pragma once

#include <array>

#include <docalc/data/table.hpp>

/// Numbers that may not be what they seem. A refusal is an InputError, with the options that settle the
/// doubt. A column that is declared numeric is beyond doubt.
namespace docalc {

/// Refuses a number such as -99 or 999 that stands apart from the rest of its column, as a code for a missing
/// value does.
void refuse_codes(const Table& table, const Column& column);

/// A value, times the sign of the end of the column that it is at.
struct Extreme {
  double height = 0;
  double units = 0;
};

/// All that the search for codes needs of a column, for an engine to compute.
struct Tails {
  static constexpr std::size_t most = 12;
  static constexpr std::array<double, 8> usual_codes = {-99, -999, -9999, 99, 999, 9999, 99'999, 999'999};
  static constexpr double nearby = 3;

  /// The outermost `most` values at each end, from the outside in. Both may be left empty for a column of
  /// many values whose ends are not like codes.
  std::vector<Extreme> top;
  std::vector<Extreme> bottom;
  /// The units that have a usual code, and those that have another value nearby.
  std::function<std::pair<double, double>(double code)> units_around;

  static bool is_code_like(double value);
  /// Throws as `refuse_codes` does. `place_of` says where a value is.
  void refuse_codes(const std::string& column, const std::function<std::string(double)>& place_of) const;
};

/// Looks for codes among the rows that a sample lacks. Only values past the sample's ends can be news.
class CodesBeyond {
 public:
  explicit CodesBeyond(const Table& sample);
  void add(const Table& block);
  void refuse() const;

 private:
  struct Ends {
    std::pair<double, double> range;
    std::map<double, std::pair<double, std::size_t>> beyond;  ///< The units of each, and its first line.
  };
  const Table& sample_;
  std::vector<Ends> ends_;
};

/// Refuses a few numbers that lie so far from all others that they would rule any mean.
void refuse_outliers(const Table& table, const Column& column);

/// Takes for missing a few numbers that are further from the others than those are from each other. Gives the
/// first row that had one.
std::optional<std::size_t> blank_outliers(const Table& table, Column& column);

}  // namespace docalc
