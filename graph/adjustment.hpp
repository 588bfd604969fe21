#pragma once

#include <cstdint>
#include <optional>

#include <docalc/graph/separator.hpp>

namespace docalc {

/// An effect that a graph criterion is asked about. Treatments and outcomes are observed, and disjoint.
struct Effect {
  NodeSet treatments;
  NodeSet outcomes;
  NodeSet included;     ///< In every set.
  NodeSet excluded;     ///< In no set. Latent nodes and indicators never are.
  bool direct = false;  ///< Only along the arrows from a treatment to an outcome.
};

/// The nodes on directed paths from a treatment to an outcome that meet no other treatment: the mediators,
/// and the outcomes that the treatments affect.
NodeSet causal_nodes(const Graph& graph, const Effect& effect);

/// Why a set is no adjustment set.
struct AdjustmentFlaw {
  enum class Kind : std::uint8_t {
    unobserved,  ///< `node` is latent.
    mediator,    ///< `node` lies on `path`, a causal path.
    descendant,  ///< `path` leads to `node` from an outcome or a mediator.
    collider,    ///< `path` is open because of `node`: a collider on it, or a descendant of one.
    open_path,   ///< `path` is not causal, and open with no help from the set.
  };
  Kind kind;
  Node node = 0;
  Path path;
};

struct OptimalSet {
  NodeSet nodes;
  /// Whether no other set gives a smaller asymptotic variance in any distribution. That always holds without
  /// hidden variables; with them, which set is best can depend on the distribution.
  bool certain = true;
};

/// The complete adjustment criterion (Shpitser, VanderWeele and Robins 2010): a set may hold no descendant of
/// a causal node, and must block every other path. For a direct effect it is Pearl's single-door criterion.
///
/// Indicators count as conditioned on, and are not listed in any set. So with a selection node, adjustment
/// gives the effect among the selected.
class Adjustment {
 public:
  Adjustment(Graph graph, Effect effect);

  /// The nodes that spoil any set that holds them.
  const NodeSet& forbidden() const { return forbidden_; }
  /// Nothing if the set is valid. It is judged as it is, whatever the effect includes or excludes.
  std::optional<AdjustmentFlaw> flaw(const NodeSet& set) const;
  /// Why no set is valid; nothing if one is.
  std::optional<AdjustmentFlaw> obstacle() const;

  /// All ancestors of the treatments and outcomes that may be adjusted for. Like the others, nothing if no
  /// set is valid.
  std::optional<NodeSet> canonical() const;
  /// The set that makes estimates most precise: without hidden variables, the parents of the causal nodes
  /// (Henckel, Perković and Maathuis 2022); with them, Runge's (2021) extension along collider paths.
  std::optional<OptimalSet> optimal() const;
  /// Of the sets with the fewest nodes, the one nearest to the outcomes.
  std::optional<NodeSet> smallest() const;
  /// Lists the sets of which no node can be spared, from the one nearest to the outcomes on.
  void list_minimal(const Receiver<NodeSet>& receive) const;

 private:
  bool includes_are_allowed() const { return !given_.intersects(forbidden_ | graph_.marks().latent); }
  AdjustmentFlaw forbidden_flaw(Node node) const;

  Graph graph_;
  Effect effect_;
  NodeSet given_;        ///< The included nodes and the indicators.
  Arrows first_arrows_;  ///< Those that the effect's paths start with.
  NodeSet forbidden_;
  NodeSet allowed_;
  Separators separators_;
};

}  // namespace docalc
