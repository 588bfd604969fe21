#include <algorithm>
#include <cmath>

#include <docalc/base/text.hpp>
#include <docalc/render/number_text.hpp>
#include <fmt/core.h>

namespace docalc {

std::string decimal_text(const Number& number) {
  const double value = number.to_double();
  if (number.is_exact() && number.sign() != 0 && !std::isnormal(value)) {
    // Beyond the range of a double, as the chance of a thousand observations is.
    mp_exp_t exponent = 0;
    const mpf_class wide(mpq_class(abs(number.exact().numerator()), number.exact().denominator()));
    const std::string digits = wide.get_str(exponent, 10, 6);
    return fmt::format("{}{}.{:0<5}e{}", number.sign() < 0 ? "-" : "", digits.front(), digits.substr(1),
                       exponent - 1);
  }
  return fmt::format("{:.6g}", value);
}

std::string fraction_text(const Number& number) {
  constexpr std::size_t longest_first = 40;
  const std::string decimal = decimal_text(number);
  if (!number.is_exact()) return fmt::format("{:.12g}", number.to_double());
  std::string fraction = number.to_string();
  if (number.exact().denominator() == 1) return fraction;
  const char* const sign = Rational::parse(decimal) == number.exact() ? "=" : "≈";
  return fraction.size() <= longest_first ? fmt::format("{} {} {}", fraction, sign, decimal)
                                          : fmt::format("{} {} {}", decimal, sign, fraction);
}

std::string aligned(const std::vector<std::vector<std::string>>& lines, std::size_t indent) {
  constexpr std::size_t gap = 3;
  std::vector<std::size_t> widths;
  for (const std::vector<std::string>& line : lines) {
    widths.resize(std::max(widths.size(), line.size()));
    for (std::size_t i = 0; i + 1 < line.size(); ++i) widths[i] = std::max(widths[i], display_width(line[i]));
  }
  std::string text;
  for (const std::vector<std::string>& line : lines) {
    text.append(indent, ' ');
    for (std::size_t i = 0; i + 1 < line.size(); ++i)
      text.append(line[i]).append(widths[i] + gap - display_width(line[i]), ' ');
    text.append(line.back()).erase(text.find_last_not_of(' ') + 1).push_back('\n');
  }
  return text;
}

}  // namespace docalc
