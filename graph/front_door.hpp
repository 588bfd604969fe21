#pragma once

#include <docalc/graph/adjustment.hpp>

namespace docalc {

/// A condition of the front-door criterion that a set breaks, and the path that shows it.
struct FrontDoorFlaw {
  enum class Kind : std::uint8_t {
    bypassed,              ///< A causal path avoids the set.
    confounded_treatment,  ///< A back-door path from a treatment to the set is open.
    confounded_outcome,    ///< A back-door path from the set to an outcome is open given the treatments.
  };
  Kind kind;
  Path path;
};

/// Pearl's front-door criterion for a total effect, after Jeong, Tian and Bareinboim (2022) and Wienöbst, van
/// der Zander and Liśkiewicz (2024). The graph has no selection nodes, and the effect includes only observed
/// ones.
class FrontDoor {
 public:
  FrontDoor(Graph graph, Effect effect) : graph_(std::move(graph)), effect_(std::move(effect)) {}

  /// Nothing if the set meets all three conditions.
  std::optional<FrontDoorFlaw> flaw(const NodeSet& set) const;
  /// Why no set meets them; nothing if one does.
  std::optional<FrontDoorFlaw> obstacle() const;
  /// A set of which no node can be spared.
  std::optional<NodeSet> minimal() const;
  /// Lists all sets, with polynomial delay.
  void list(const Receiver<NodeSet>& receive) const;

 private:
  /// The walks that start at a back door of the set's nodes, given the treatments.
  Walks back_doors_of(const NodeSet& set) const;
  /// The nodes that may be used and meet the second condition.
  NodeSet candidates() const;
  /// The largest part of the set that meets the third condition.
  NodeSet unconfounded_part(NodeSet set) const;
  std::optional<Path> bypass(const NodeSet& set) const;

  Graph graph_;
  Effect effect_;
};

}  // namespace docalc
