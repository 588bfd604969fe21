#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

/// What the text of one cell means.
namespace docalc {

/// A finite number with a decimal point, if that is the whole text. The fast way for most cells.
std::optional<double> plain_number(std::string_view text);
/// The same, with NaN for nothing. An optional is returned through memory, which costs a third of a file's
/// time.
double plain_number_or_nan(std::string_view text);

/// A number as a spreadsheet may show it, such as 2,5 or 1,234.5 or 1 234.
struct Numeral {
  std::string digits;  ///< With a decimal point, and nothing between thousands. It may be no number at all.
  char decimal_mark = 0;  ///< The one that it has, or that its mark between thousands implies.
};
/// A single comma or point is taken for the decimal mark.
Numeral numeral_of(std::string_view tidy_text);
/// Whether it is like 1,234 or 1.234, whose mark may also stand between thousands.
bool could_be_thousands(std::string_view text);

/// Total, Sum, and pandas's All.
bool means_total(std::string_view text);
/// Those, Mean and its kin, as they head a row.
bool means_summary(std::string_view text);
/// "", NA, NaN, null, Stata's .a and their kin.
bool means_missing(std::string_view tidy_text);
/// 1 for true and yes, 0 for false and no, and their initials, in any letter case.
std::optional<double> truth_value(std::string_view tidy_text);
std::optional<double> number_or_truth(std::string_view tidy_text);
/// Whether reading initials as 1 and 0 would join texts that may differ, as former, never and yes do in F, N
/// and Y. The pairs Y and N, and T and F, are beyond doubt.
bool initials_would_merge(std::span<const std::string> texts);
/// Whether each is surely 1 or 0, as a number or as a word.
bool are_truth_values(std::span<const std::string> texts);
/// The shortest text that reads back as the number: 1 for 1.0.
std::string number_text(double number);
/// The double that a CSV file would have for a number of single precision: 0.1, and not 0.10000000149.
double as_written(float number);

/// While a column is read, a cell is a double: a number, or a NaN that is missing or carries a label's index.
inline constexpr std::uint64_t label_mark = 0x7FF8'0000'0000'0000ULL;
inline constexpr std::uint64_t missing_mark = ~std::uint64_t{0};
inline double missing_cell() { return std::bit_cast<double>(missing_mark); }
inline bool is_missing(double cell) { return std::bit_cast<std::uint64_t>(cell) == missing_mark; }
inline bool is_label(double cell) { return std::isnan(cell) && !is_missing(cell); }
inline double label_cell(std::size_t index) { return std::bit_cast<double>(label_mark | index); }
inline std::size_t label_index(double cell) { return std::bit_cast<std::uint64_t>(cell) & ~label_mark; }

}  // namespace docalc
