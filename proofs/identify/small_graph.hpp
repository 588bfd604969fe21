#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include <docalc/graph/graph.hpp>
#include <docalc/symbolic/term.hpp>

namespace docalc {

/// A set of nodes of a small graph.
using Mask = std::uint32_t;

Mask mask_of(const NodeSet& nodes);
NodeSet nodes_of(Mask mask);

/// Calls `visit` on the subsets that are not empty, the whole set first, until it returns true.
template <class Visit>
bool any_subset(Mask set, Visit visit) {
  for (Mask subset = set; subset != 0; subset = (subset - 1) & set) {
    if (visit(subset)) return true;
  }
  return false;
}

/// A Shape in a small graph.
struct SmallShape {
  Mask outcomes = 0;
  Mask actions = 0;
  Mask observations = 0;

  static SmallShape of(const Shape& shape) {
    return {mask_of(shape.outcomes), mask_of(shape.actions), mask_of(shape.observations)};
  }
  Shape shape() const { return {nodes_of(outcomes), nodes_of(actions), nodes_of(observations)}; }
  Mask variables() const { return outcomes | actions | observations; }
};

/// A graph of a few nodes as tables over bit masks, for the inner loops of searches.
/// The kernel does not rely on it.
class SmallGraph {
 public:
  static constexpr std::size_t most_nodes = 16;

  /// The ends of the open walks from a term's outcomes, as in `Reached`.
  struct Met {
    Mask by_head;
    Mask by_tail;
  };

  explicit SmallGraph(const Graph& graph);

  unsigned size() const { return size_; }
  Mask all() const { return (Mask{1} << size_) - 1; }

  /// A number below 4^n for each term.
  Mask index(SmallShape term) const {
    return (term.outcomes | term.observations) | (term.actions | term.observations) << size_;
  }
  SmallShape term_at(Mask index) const {
    const Mask low = index & all();
    const Mask high = index >> size_;
    return {low & ~high, high & ~low, low & high};
  }

  Met open_walks(SmallShape shape) const {
    const Mask stops = shape.actions | shape.observations | transport_;
    Met met{0, shape.outcomes};
    while (true) {
      const Neighbours& above = neighbours_[(met.by_tail & ~stops) | (met.by_head & shape.observations)];
      const Met more{
          met.by_head | above.siblings | neighbours_[(met.by_head | met.by_tail) & ~stops].children,
          met.by_tail | above.parents};
      if (more.by_head == met.by_head && more.by_tail == met.by_tail) return met;
      met = more;
    }
  }

  Mask ancestors(Mask of, Mask within) const { return closure(of, within, &Neighbours::parents); }
  Mask district(Mask of, Mask within) const { return closure(of, within, &Neighbours::siblings); }

 private:
  struct Neighbours {
    std::uint16_t parents = 0;
    std::uint16_t children = 0;
    std::uint16_t siblings = 0;
  };

  Mask closure(Mask found, Mask within, std::uint16_t Neighbours::* step) const {
    while (const Mask more = neighbours_[found].*step & within & ~found) found |= more;
    return found;
  }

  unsigned size_;
  Mask transport_;
  std::vector<Neighbours> neighbours_;  ///< Of every set of nodes.
};

}  // namespace docalc
