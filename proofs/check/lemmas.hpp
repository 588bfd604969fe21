#pragma once

#include <unordered_map>

#include <docalc/proofs/kernel/kernel.hpp>

namespace docalc {

/// An equation about one term that a proof has established.
struct Lemma {
  Theorem theorem;
  std::size_t step;  ///< The index of the step that completed it.
};

/// What turns the pattern into the term, if that is an instance of it.
std::optional<Substitution> instance_of(const Term& pattern, const Term& term);

/// The equations that later steps may use.
class Lemmas {
 public:
  /// Keeps it for each side that is one term.
  void add(const Theorem& theorem, std::size_t step);
  /// The latest few that are about terms of this shape, the latest first.
  std::vector<const Lemma*> about(const Shape& shape) const;
  bool empty() const { return by_shape_.empty(); }

 private:
  std::unordered_map<Shape, std::vector<Lemma>> by_shape_;
};

}  // namespace docalc
