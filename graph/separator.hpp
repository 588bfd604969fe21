#pragma once

#include <functional>
#include <optional>

#include <docalc/graph/separation.hpp>

namespace docalc {

/// Receives the items of a listing one by one, and returns false to end it.
template <class Item>
using Receiver = std::function<bool(const Item&)>;

/// The sets of allowed nodes that, with `claim.given`, make a claim hold. They leave out `claim.given`.
class Separators {
 public:
  /// The dropped arrows are removed besides the claim's cut. They must leave nodes of `claim.a` or `claim.b`.
  Separators(Graph graph, const Separation& claim, const NodeSet& allowed, Arrows dropped = {});

  /// The ancestors of the claim's three sets. No node outside them helps to separate.
  const NodeSet& relevant() const { return relevant_; }
  /// The allowed nodes among those. If any set separates, this one does.
  const NodeSet& candidates() const { return candidates_; }

  /// Of the sets of which no node can be spared, the one nearest to `claim.a`. Linear time.
  std::optional<NodeSet> nearest() const { return nearest(claim_.a, claim_.b, candidates_); }
  /// Lists the sets of which no node can be spared, with polynomial delay; the first takes linear time.
  void list_minimal(const Receiver<NodeSet>& receive) const;
  /// Of the sets with the fewest nodes, the one nearest to `claim.a`.
  std::optional<NodeSet> smallest() const;

 private:
  std::optional<NodeSet> nearest(const NodeSet& near, const NodeSet& far, NodeSet candidates) const;

  Graph graph_;
  Separation claim_;
  Arrows dropped_;
  NodeSet relevant_;
  NodeSet candidates_;
};

/// A set of allowed nodes that, with `claim.given`, makes the claim hold, and of which no node can be
/// spared; nothing if there is none. Of such sets it is the one nearest to `claim.a`. Linear time.
std::optional<NodeSet> minimal_separator(const Graph& graph, const Separation& claim, const NodeSet& allowed);

}  // namespace docalc
