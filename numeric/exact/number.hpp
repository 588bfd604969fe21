#pragma once

#include <string>
#include <variant>

#include <docalc/base/rational.hpp>

namespace docalc {

enum class Arithmetic : std::uint8_t { exact, floating };

/// An exact fraction or a floating-point number. A result is exact only if both of its operands are.
class Number {
 public:
  Number() : value_(Rational()) {}
  Number(Rational exact) : value_(std::move(exact)) {}
  explicit Number(double rounded) : value_(rounded) {}
  static Number in(Arithmetic arithmetic, const Rational& value);

  bool is_exact() const { return std::holds_alternative<Rational>(value_); }
  const Rational& exact() const { return std::get<Rational>(value_); }
  double to_double() const;
  int sign() const;
  /// "7/50" if it is exact, and else the shortest decimal that reads back the same.
  std::string to_string() const;

  friend Number operator+(const Number& a, const Number& b);
  friend Number operator*(const Number& a, const Number& b);
  /// The divisor must not be zero.
  friend Number operator/(const Number& a, const Number& b);
  friend Number operator-(const Number& a, const Number& b) { return a + b * Rational(-1); }
  bool operator==(const Number&) const = default;

 private:
  std::variant<double, Rational> value_;
};

/// The nearest double, where `Rational::to_double` cuts towards zero and so makes 0.9 print as 0.8999...
double nearest_double(const Rational& value);
/// The fraction that a finite double stands for.
Rational exactly(double value);

}  // namespace docalc
