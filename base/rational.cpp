#include <algorithm>
#include <stdexcept>

#include <docalc/base/rational.hpp>
#include <docalc/base/text.hpp>

namespace docalc {
namespace {

/// Removes a leading sign, and says whether it was a minus.
bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

bool is_whole(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_digit); }

std::optional<Rational> parse_decimal(std::string_view text) {
  constexpr std::size_t exponent_digits = 4;
  const bool negative = take_sign(text);
  long exponent = 0;
  if (const std::size_t mark = text.find_first_of("eE"); mark != std::string_view::npos) {
    std::string_view power = text.substr(mark + 1);
    const long sign = take_sign(power) ? -1 : 1;
    if (!is_whole(power) || power.size() > exponent_digits) return std::nullopt;
    exponent = sign * std::stol(std::string(power));
    text = text.substr(0, mark);
  }
  std::string digits(text);
  if (const std::size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    exponent -= static_cast<long>(digits.size() - point);
  }
  if (!is_whole(digits)) return std::nullopt;

  mpz_class whole(digits, 10);
  if (negative) whole = -whole;
  mpz_class scale;
  mpz_ui_pow_ui(scale.get_mpz_t(), 10, static_cast<unsigned long>(std::abs(exponent)));
  return exponent < 0 ? Rational(whole, scale) : Rational(whole * scale, 1);
}

}  // namespace

Rational::Rational(const mpz_class& numerator, const mpz_class& denominator)
    : value_(numerator, denominator) {
  if (denominator == 0) throw std::domain_error("division by zero");
  value_.canonicalize();
}

std::optional<Rational> Rational::parse(std::string_view text) {
  const std::size_t slash = text.find('/');
  auto top = parse_decimal(text.substr(0, slash));
  if (!top || slash == std::string_view::npos) return top;
  const auto bottom = parse_decimal(text.substr(slash + 1));
  if (!bottom || bottom->sign() == 0) return std::nullopt;
  return *top / *bottom;
}

Rational& Rational::operator/=(const Rational& other) {
  if (other.sign() == 0) throw std::domain_error("division by zero");
  value_ /= other.value_;
  return *this;
}

}  // namespace docalc
