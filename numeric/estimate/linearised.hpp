#pragma once

#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include <docalc/data/cell.hpp>
#include <docalc/numeric/estimate/diagnostics.hpp>
#include <docalc/numeric/regression/sample.hpp>
#include <docalc/symbolic/expression.hpp>

namespace docalc {

/// An estimate with its influence function: how far a unit of each row moves it. Arithmetic is the delta
/// method.
class Linearised {
 public:
  Linearised(double constant = 0) : value_(constant) {}
  /// The estimate's error is about the sum of all units' influences.
  Linearised(double value, Numbers influence);

  double value() const { return value_; }
  /// The same, with how it leans on the outcomes.
  Linearised traced(Dependence dependence) &&;
  Measured measured(const Sample& sample) const;
  Numbers influence(std::size_t size) const;
  std::shared_ptr<const Dependence> dependence() const;

  friend Linearised operator+(const Linearised& a, const Linearised& b) {
    return {a.value_ + b.value_, a, 1, b, 1};
  }
  friend Linearised operator*(const Linearised& a, const Linearised& b) {
    return {a.value_ * b.value_, a, b.value_, b, a.value_};
  }
  friend Linearised operator/(const Linearised& a, const Linearised& b) {
    return {a.value_ / b.value_, a, 1 / b.value_, b, -a.value_ / b.value_ / b.value_};
  }

 private:
  /// It is shared, so that arithmetic takes no memory for rows.
  struct Part {
    std::shared_ptr<const Numbers> influence;
    double coefficient = 1;
    std::shared_ptr<const Dependence> dependence;
  };

  Linearised(double value, const Linearised& a, double by_a, const Linearised& b, double by_b);

  double value_;
  std::vector<Part> parts_;
};

/// Works out the numbers, additions, products and ratios of an expression. `leaf` gives all else.
template <class Number, class Leaf>
Number arithmetic(const Expression& expression, Leaf&& leaf) {
  using Kind = Expression::Kind;
  const auto part = [&](std::size_t index) { return arithmetic<Number>(expression.parts()[index], leaf); };
  Number result = expression.is(Kind::product) ? 1.0 : 0.0;
  switch (expression.kind()) {
    case Kind::number:
      return plain_number(expression.literal()).value_or(HUGE_VAL);
    case Kind::negation:
      return part(0) * Number(-1.0);
    case Kind::ratio:
      result = part(0);
      return result / part(1);
    case Kind::addition:
    case Kind::product:
      for (std::size_t index = 0; index < expression.parts().size(); ++index)
        result = expression.is(Kind::product) ? result * part(index) : result + part(index);
      return result;
    default:
      return leaf(expression);
  }
}

}  // namespace docalc
