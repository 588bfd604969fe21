#pragma once

#include <optional>
#include <vector>

#include <docalc/numeric/bounds/simplex.hpp>

namespace docalc {

/// Solves a program block by block. The simplex method only proposes: each optimum is checked against the
/// program by its mixture and by its dual, and each refutation by its dual, before it is handed out.
class ProgramSolver {
 public:
  /// The constant plus each multiplier times its constraint's value is negative, though no mixture can make
  /// it so.
  struct Refutation {
    Program block;
    std::vector<Rational> dual;
  };
  struct Extreme {
    Rational value;
    std::vector<Mixture> mixtures;  ///< One for each block.
  };

  /// Throws ProgramTooLarge.
  explicit ProgramSolver(const Program& program);

  const std::optional<Refutation>& refutation() const { return refutation_; }
  /// For a program that is not refuted, and an objective over its asked traits.
  Extreme maximize(const LinearForm& objective);
  /// The value of another such form where the objective has its extreme.
  Rational value_at(const LinearForm& form, const Extreme& extreme) const;

 private:
  struct Block {
    Program program;
    Simplex simplex;
  };
  std::vector<Block> blocks_;
  std::optional<Refutation> refutation_;
};

}  // namespace docalc
