#pragma once

#include <optional>
#include <string>

#include <docalc/graph/reach.hpp>

namespace docalc {

/// The claim that `given` blocks every path between `a` and `b` in the cut graph (m-separation).
/// The three sets are disjoint.
struct Separation {
  NodeSet a;
  NodeSet b;
  NodeSet given;
  Cut cut;

  bool operator==(const Separation&) const = default;
};

/// A shortest open path from `a` to `b`, or nothing if the separation holds.
std::optional<Path> open_path(const Graph& graph, const Separation& claim);

inline bool holds(const Graph& graph, const Separation& claim) { return !open_path(graph, claim); }

}  // namespace docalc
