#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include <docalc/base/text.hpp>
#include <docalc/data/cell.hpp>
#include <fast_float/fast_float.h>
#include <fmt/format.h>

namespace docalc {
namespace {

bool is_any_of(std::string_view text, std::initializer_list<std::string_view> lower_case_words) {
  const auto same = [](char typed, char wanted) {
    return (typed >= 'A' && typed <= 'Z' ? typed - 'A' + 'a' : typed) == wanted;
  };
  return std::ranges::any_of(lower_case_words,
                             [&](std::string_view word) { return std::ranges::equal(text, word, same); });
}

struct Grouping {
  char mark = 0;
  std::size_t groups = 0;  ///< After the first.
  std::size_t end = 0;
};

/// As in 12,345,678: one to three digits without a leading zero, and then threes after one kind of mark.
Grouping grouping_of(std::string_view text) {
  const auto digits_from = [&](std::size_t at) {
    return std::min(text.find_first_not_of("0123456789", at), text.size()) - at;
  };
  const std::size_t start = text.starts_with('-') || text.starts_with('+') ? 1 : 0;
  const std::size_t leading = digits_from(start);
  if (leading < 1 || leading > 3 || text[start] == '0' || start + leading == text.size()) return {};
  Grouping grouping{text[start + leading], 0, start + leading};
  if (std::string_view(",. '").find(grouping.mark) == std::string_view::npos) return {};
  while (text.substr(grouping.end).starts_with(grouping.mark) && digits_from(grouping.end + 1) == 3) {
    grouping.end += 4;
    ++grouping.groups;
  }
  const std::string_view rest = text.substr(grouping.end);
  return rest.empty() || rest.starts_with('.') || rest.starts_with(',') ? grouping : Grouping();
}

}  // namespace

std::optional<double> plain_number(std::string_view text) {
  const double number = plain_number_or_nan(text);
  return std::isnan(number) ? std::nullopt : std::optional(number);
}

[[gnu::flatten]] double plain_number_or_nan(std::string_view text) {
  if (text.size() == 1 && is_digit(text.front())) return text.front() - '0';
  double number = 0;
  const char* const last = text.data() + text.size();
  const auto [end, error] = fast_float::from_chars(text.data(), last, number);
  if (error != std::errc() || end != last || !std::isfinite(number)) return NAN;
  return number + 0.0;  // Makes 0 of -0.
}

Numeral numeral_of(std::string_view tidy_text) {
  Numeral numeral{std::string(tidy_text.substr(tidy_text.starts_with('+') ? 1 : 0))};
  std::string& digits = numeral.digits;
  const Grouping grouping = grouping_of(digits);
  const bool is_clear = grouping.groups > 1 || (grouping.groups == 1 && grouping.end < digits.size());
  if (grouping.groups > 0 && (is_clear || grouping.mark == ' ' || grouping.mark == '\'')) {
    if (digits.find(grouping.mark, grouping.end) != std::string::npos) return numeral;
    std::erase(digits, grouping.mark);
    if (grouping.mark == ',') numeral.decimal_mark = '.';
    if (grouping.mark == '.') numeral.decimal_mark = ',';
  }
  if (const std::size_t at = digits.find_first_of(".,"); at != std::string::npos)
    numeral.decimal_mark = std::exchange(digits[at], '.');
  return numeral;
}

bool could_be_thousands(std::string_view text) {
  const Grouping grouping = grouping_of(text);
  return grouping.groups == 1 && grouping.end == text.size();
}

bool means_total(std::string_view text) {
  return text == "All" || is_any_of(text, {"total", "totals", "subtotal", "grand total", "sum"});
}

bool means_summary(std::string_view text) {
  constexpr std::size_t longest = 14;
  if (text.size() > longest) return false;
  text = trimmed(text.substr(0, text.find(':')));
  return means_total(text) || is_any_of(text, {"mean", "average", "overall"});
}

bool means_missing(std::string_view tidy_text) {
  if (tidy_text.empty()) return true;
  if (is_digit(tidy_text.back())) return false;
  // Stata and SAS tell kinds of missing value apart as .a to .z, which R's haven shows as NA(a) to NA(z).
  const bool is_tagged =
      (tidy_text.size() == 2 && tidy_text.front() == '.' && word_character(tidy_text.substr(1)) > 0) ||
      (tidy_text.size() == 5 && tidy_text.starts_with("NA(") && tidy_text.ends_with(')'));
  return is_tagged || tidy_text == "NaT" ||
         is_any_of(tidy_text, {"na", "n/a", "n.a.", "<na>", "nan", "-nan", ".", "..", "?"}) ||
         is_any_of(tidy_text, {"na_real_", "na_integer_", "na_character_", "<missing>", "<undefined>"}) ||
         is_any_of(tidy_text, {"#n/a", "#na", "#nv", "#n/d", "#n/b", "#null!"}) ||
         is_any_of(tidy_text, {"null", "(null)", "[null]", "<null>", "\\n"});
}

std::optional<double> truth_value(std::string_view tidy_text) {
  if (is_any_of(tidy_text, {"true", "yes", "t", "y"})) return 1;
  if (is_any_of(tidy_text, {"false", "no", "f", "n"})) return 0;
  return std::nullopt;
}

std::optional<double> number_or_truth(std::string_view tidy_text) {
  const auto number = plain_number(tidy_text);
  return number ? number : truth_value(tidy_text);
}

bool initials_would_merge(std::span<const std::string> texts) {
  std::set<char> initials;
  std::map<double, std::set<char>> beginnings;
  for (const std::string& text : texts) {
    const auto number = number_or_truth(text);
    if (number != 0 && number != 1) continue;
    const char first = truth_value(text) ? case_folded(text).front() : '0';
    beginnings[*number].insert(first);
    if (text.size() == 1 && truth_value(text)) initials.insert(first);
  }
  if (initials == std::set{'y', 'n'} || initials == std::set{'t', 'f'}) return false;
  return std::ranges::any_of(
      initials, [&](char initial) { return beginnings[*truth_value({&initial, 1})].size() > 1; });
}

bool are_truth_values(std::span<const std::string> texts) {
  const auto is_bit = [](const std::string& text) {
    const auto number = number_or_truth(text);
    return number == 0 || number == 1;
  };
  return std::ranges::all_of(texts, is_bit) && !initials_would_merge(texts);
}

double as_written(float number) {
  if (!std::isfinite(number) || (std::abs(number) < 0x1p24F && number == std::floor(number))) return number;
  std::array<char, 32> digits;
  return plain_number_or_nan(
      {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr});
}

std::string number_text(double number) { return fmt::format("{}", number); }

}  // namespace docalc
