#pragma once

#include <map>
#include <vector>

#include <docalc/numeric/exact/dense.hpp>
#include <docalc/numeric/model/tabular.hpp>

namespace docalc {

/// The factors whose contraction is the chance that some events, in any worlds, all happen.
///
/// Only the events' ancestors take part. Worlds share a variable's copy wherever its parents are the same
/// in them, by construction or because the events say so. With one world, this is the truncated
/// factorisation.
class TwinNetwork {
 public:
  /// Variables are the model's indices.
  struct World {
    std::map<std::size_t, Slot> set;
    std::map<std::size_t, std::size_t> taken;  ///< Variables set to what they are in an earlier world.
  };
  struct Fact {
    std::size_t variable;
    std::size_t world;
    Slot value;
  };
  /// The network's own axes take ranks from `first_rank` on.
  TwinNetwork(const TabularModel& model, const std::vector<World>& worlds, const std::vector<Fact>& facts,
              std::uint32_t first_rank);

  /// False if it has several copies of a variable that has no mechanism.
  bool is_determined() const { return coupled_.empty(); }
  /// The chance, over the axes of the slots. Where tables leave it open, `end` picks Fréchet's lower or upper
  /// bound on how their rows go together: the chance is fixed if both give the same.
  enum class End : std::uint8_t { lower, upper };
  DenseTable chance(Arithmetic arithmetic, End end) const;

  /// A variable's parents and then the variable itself.
  using Family = std::vector<Slot>;
  struct Copies {
    std::size_t variable;
    std::vector<Family> families;
  };

  /// One family each, parents first. Those of `coupled` are not among them.
  const std::vector<Copies>& single() const { return single_; }
  /// The variables that have several copies and no mechanism.
  const std::vector<Copies>& coupled() const { return coupled_; }
  /// Pairs of slots that must agree: what a variable already is, and what a fact says of it.
  const std::vector<Copies>& equalities() const { return equalities_; }

 private:
  const TabularModel& model_;
  std::vector<Copies> single_;
  std::vector<Copies> coupled_;
  std::vector<Copies> equalities_;
  Axes hidden_;
};

}  // namespace docalc
