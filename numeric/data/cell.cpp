#include <algorithm>
#include <array>
#include <cmath>

#include <docalc/base/text.hpp>
#include <docalc/numeric/data/cell.hpp>
#include <fast_float/fast_float.h>
#include <fmt/core.h>

namespace docalc {
namespace {

bool is_any_of(std::string_view text, std::initializer_list<std::string_view> lower_case_words) {
  const auto same = [](char typed, char wanted) {
    return (typed >= 'A' && typed <= 'Z' ? typed - 'A' + 'a' : typed) == wanted;
  };
  return std::ranges::any_of(lower_case_words,
                             [&](std::string_view word) { return std::ranges::equal(text, word, same); });
}

}  // namespace

std::optional<double> plain_number(std::string_view text) {
  const double number = plain_number_or_nan(text);
  return std::isnan(number) ? std::nullopt : std::optional(number);
}

[[gnu::flatten]] double plain_number_or_nan(std::string_view text) {
  double number = 0;
  const char* const last = text.data() + text.size();
  const auto [end, error] = fast_float::from_chars(text.data(), last, number);
  if (error != std::errc() || end != last || !std::isfinite(number)) return NAN;
  return number + 0.0;  // Makes 0 of -0.
}

std::string tidied(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80U; }))
    return std::string(trimmed(text));
  constexpr std::array<std::pair<std::string_view, std::string_view>, 12> plain_forms{{{"\u00A0", " "},
                                                                                       {"\u202F", " "},
                                                                                       {"\u2009", " "},
                                                                                       {"\u200B", ""},
                                                                                       {"\uFEFF", ""},
                                                                                       {"‘", "'"},
                                                                                       {"’", "'"},
                                                                                       {"′", "'"},
                                                                                       {"“", "\""},
                                                                                       {"”", "\""},
                                                                                       {"−", "-"},
                                                                                       {"–", "-"}}};
  std::string tidy = composed(std::string(text));
  for (const auto& [fancy, plain] : plain_forms) {
    for (std::size_t at = tidy.find(fancy); at != std::string::npos; at = tidy.find(fancy, at)) {
      tidy.replace(at, fancy.size(), plain);
    }
  }
  return std::string(trimmed(tidy));
}

bool means_missing(std::string_view tidy_text) {
  return is_any_of(tidy_text, {"", "na", "n/a", "#n/a", "<na>", "nan", "-nan", "null", "\\n", ".", "?"});
}

std::optional<double> truth_value(std::string_view tidy_text) {
  if (is_any_of(tidy_text, {"true", "yes", "t", "y"})) return 1;
  if (is_any_of(tidy_text, {"false", "no", "f", "n"})) return 0;
  return std::nullopt;
}

std::string number_text(double number) { return fmt::format("{}", number); }

}  // namespace docalc
