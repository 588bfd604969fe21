#pragma once

#include <optional>
#include <random>
#include <vector>

#include <docalc/numeric/bounds/pricing.hpp>

namespace docalc {

/// The largest value of an objective, a mixture that has it, and why none has more.
struct Optimum {
  Rational value;
  Mixture mixture;
  /// A constant, and then a multiplier for each constraint. Their sum is at least the objective for every
  /// type that is allowed, and on the constraints' values it is `value`.
  std::vector<Rational> dual;
};

/// The revised simplex method with column generation, in integers. The inverse of the basis is kept times its
/// determinant, so that every division is exact (Edmonds, 1967) and no fraction is ever reduced.
class Simplex {
 public:
  /// Past this many, the constructor throws ProgramTooLarge. Time grows as their fourth power or so.
  static constexpr std::size_t most_constraints = 400;

  /// Finds a mixture that meets the constraints, if there is one.
  explicit Simplex(const Program& program);

  /// If there is none: a dual for the objective zero, whose value is negative all the same (Farkas's lemma).
  const std::optional<std::vector<Rational>>& refutation() const { return refutation_; }
  /// For a program that is not refuted. It starts from the last optimum.
  Optimum maximize(const LinearForm& objective);

 private:
  using Integers = std::vector<mpz_class>;
  using Sparse = std::vector<std::pair<std::size_t, mpz_class>>;

  std::size_t index(const Trait& trait) const;
  void perturb();
  /// Pivots until no type improves the sum of the traits' costs, less the artificial variables if they count.
  void improve(const Integers& costs, bool artificials_count);
  std::size_t leaving_row(const Integers& column, bool artificials_count) const;
  void pivot(std::size_t row, Integers& column);
  std::vector<Rational> dual(const mpz_class& cost_scale) const;

  std::vector<Trait> traits_;
  Pricing pricing_;
  std::vector<std::size_t> forbidden_;
  std::vector<Sparse> rows_of_;  ///< For each trait, its weight in each row. Row 0 adds up the shares.
  std::vector<Rational>
      scales_;                 ///< What each row was multiplied by, to make it whole and its value positive.
  mpz_class denominator_ = 1;  ///< Of the rows' values.
  /// A line for each row and one for the objective: the inverse, the value, and a random value that breaks
  /// ties as a slight perturbation would, so that no sequence of pivots comes round again.
  std::vector<Integers> tableau_;
  mpz_class determinant_ = 1;
  std::vector<std::optional<Trait>> basis_;  ///< Nothing for an artificial variable.
  std::mt19937_64 random_;
  std::optional<std::vector<Rational>> refutation_;
};

}  // namespace docalc
