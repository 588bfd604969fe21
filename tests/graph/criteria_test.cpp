#include <algorithm>

#include <docalc/graph/front_door.hpp>
#include <docalc/graph/instruments.hpp>
#include <doctest/doctest.h>

#include "graph/brute_force.hpp"

namespace docalc::test {
namespace {

std::vector<NodeSet> permitted_sets(const Graph& graph, const Effect& effect) {
  std::vector<NodeSet> sets =
      subsets(graph.observed() - effect.treatments - effect.outcomes - effect.included - effect.excluded);
  for (NodeSet& set : sets) set |= effect.included;
  return sets;
}

std::set<NodeSet> adjustment_sets(const Graph& graph, const Effect& effect) {
  NodeSet causal = effect.direct ? effect.outcomes : NodeSet();
  std::vector<Path> biasing;
  for (const Node outcome : effect.outcomes) {
    for (const Path& path : all_paths(graph, effect.treatments, {outcome})) {
      const bool of_effect = is_directed(path) && (!effect.direct || effect.outcomes.contains(path.nodes[1]));
      if (of_effect) causal |= NodeSet::of(path.nodes) - effect.treatments;
      if (!of_effect &&
          !(effect.direct && path.strides[0] == Stride::forward && effect.outcomes.contains(path.nodes[1])))
        biasing.push_back(path);
    }
  }
  std::set<NodeSet> valid;
  for (const NodeSet& set : permitted_sets(graph, effect)) {
    const bool open =
        std::ranges::any_of(biasing, [&](const Path& path) { return is_open(graph, path, set); });
    if (!open && !set.intersects(downstream(graph, causal))) valid.insert(set);
  }
  return valid;
}

TEST_CASE("every kind of adjustment set meets the criterion, and flaws are real") {
  Random random(1);
  std::size_t with_choice = 0;
  for (int trial = 0; trial < 1200; ++trial) {
    const Graph graph = small_graph(random, 8, trial % 2 == 0);
    Effect effect = small_effect(random, graph);
    effect.direct = trial % 5 == 0 && effect.outcomes.size() == 1;
    INFO(shown(graph, effect), effect.direct);
    const std::set<NodeSet> valid = adjustment_sets(graph, effect);
    const std::set<NodeSet> minimal = minimal_among(valid);
    const Adjustment criterion(graph, effect);
    REQUIRE(same_items(collected<NodeSet>([&](auto receive) { criterion.list_minimal(receive); }), minimal));
    REQUIRE(criterion.obstacle().has_value() == valid.empty());
    for (const NodeSet& set : permitted_sets(graph, effect)) {
      const auto flaw = criterion.flaw(set);
      REQUIRE(valid.contains(set) == !flaw);
      if (!flaw) continue;
      const bool by_path =
          flaw->kind == AdjustmentFlaw::Kind::open_path || flaw->kind == AdjustmentFlaw::Kind::collider;
      REQUIRE(is_path(graph, flaw->path));
      REQUIRE(
          (by_path ? is_open(graph, flaw->path, set) : is_directed(flaw->path) && set.contains(flaw->node)));
    }
    if (valid.empty()) continue;
    with_choice += minimal.size() > 1 ? 1 : 0;
    REQUIRE(valid.contains(*criterion.canonical()));
    REQUIRE(valid.contains(criterion.optimal()->nodes));
    REQUIRE(criterion.smallest()->size() == std::ranges::min(minimal, {}, &NodeSet::size).size());
    REQUIRE(valid.contains(*criterion.smallest()));
  }
  CHECK(with_choice > 20);
}

// Henckel, Perković and Maathuis: a set is at least as precise as another if what it lacks tells nothing more
// about the outcome, and what it adds nothing more about the treatment.
TEST_CASE("a set that is certainly optimal beats every other") {
  Random random(2);
  for (int trial = 0; trial < 1200; ++trial) {
    const Graph graph = small_graph(random, 8, trial % 2 == 0);
    const Effect effect = small_effect(random, graph);
    const auto best = Adjustment(graph, effect).optimal();
    if (!best || !best->certain || effect.treatments.size() + effect.outcomes.size() > 2) continue;
    INFO(shown(graph, effect));
    for (const NodeSet& other : adjustment_sets(graph, effect)) {
      REQUIRE(holds(graph, {effect.outcomes, other - best->nodes, best->nodes | effect.treatments}));
      REQUIRE(holds(graph, {effect.treatments, best->nodes - other, other}));
    }
  }
}

TEST_CASE("the optimal set takes a collider that explains the outcome and nothing of the treatment") {
  const Graph graph = graph_of("dag { X -> Y  Y <-> C  P -> C  X <-> D  Y <-> D }");
  const Effect effect{nodes_of(graph, "X"), nodes_of(graph, "Y")};
  CHECK(Adjustment(graph, effect).optimal()->nodes == nodes_of(graph, "C, P"));
}

bool is_front_door(const Graph& graph, const Effect& effect, const NodeSet& set) {
  const auto bypasses = [&](const Path& path) {
    return is_directed(path) && !set.intersects(NodeSet::of(path.nodes));
  };
  return std::ranges::none_of(all_paths(graph, effect.treatments, effect.outcomes), bypasses) &&
         separates(graph, {effect.treatments, set, {}, {.out_of = effect.treatments}}) &&
         separates(graph, {set, effect.outcomes, effect.treatments, {.out_of = set}});
}

TEST_CASE("front-door sets meet all three conditions") {
  Random random(3);
  std::size_t larger = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    const Graph graph = small_graph(random, 7, trial % 2 == 0);
    Effect effect = small_effect(random, graph);
    if (trial % 4 < 3) effect.treatments = {graph.in_order(graph.observed()).front()};
    if (effect.treatments.intersects(effect.outcomes | effect.included)) continue;
    INFO(shown(graph, effect));
    const FrontDoor criterion(graph, effect);
    std::set<NodeSet> valid;
    for (const NodeSet& set : permitted_sets(graph, effect)) {
      if (is_front_door(graph, effect, set)) valid.insert(set);
      REQUIRE(valid.contains(set) == !criterion.flaw(set));
    }
    REQUIRE(same_items(collected<NodeSet>([&](auto receive) { criterion.list(receive); }), valid));
    REQUIRE(criterion.minimal().has_value() == !valid.empty());
    if (valid.empty()) continue;
    REQUIRE(minimal_among(valid).contains(*criterion.minimal()));
    larger += criterion.minimal()->size() > 1 ? 1 : 0;
  }
  CHECK(larger > 20);
}

TEST_CASE("an instrument is listed exactly if ancestors can make it one, and one is found if any exists") {
  Random random(4);
  std::size_t conditional = 0;
  for (int trial = 0; trial < 600; ++trial) {
    const Graph graph = small_graph(random, 8, true);
    const std::vector<Node> order = graph.in_order(graph.observed());
    const Effect effect{{order[order.size() - 2]}, {order.back()}};
    const NodeSet usable = graph.observed() - downstream(graph, effect.treatments | effect.outcomes);
    INFO(shown(graph, effect));
    NodeSet ancestral;
    bool any = false;
    for (const Node node : usable) {
      for (const NodeSet& given : subsets(usable - NodeSet{node})) {
        const bool valid = !holds(graph, {{node}, effect.treatments, given}) &&
                           holds(graph, {{node}, effect.outcomes, given, {.out_of = effect.treatments}});
        REQUIRE(valid == is_instrument(graph, effect, {node, given}));
        any |= valid;
        const NodeSet upstream =
            ancestors(graph, effect.outcomes | NodeSet{node}, Cut{.out_of = effect.treatments});
        if (valid && given.is_subset_of(upstream)) ancestral.insert(node);
      }
    }
    NodeSet listed;
    list_instruments(graph, effect, [&](const Instrument& found) {
      REQUIRE(listed.insert(found.node));
      REQUIRE(is_instrument(graph, effect, found));
      REQUIRE(as_instrument(graph, effect, found.node) == found);
      conditional += found.given.empty() ? 0 : 1;
      return true;
    });
    REQUIRE(listed == ancestral);
    REQUIRE(any == !listed.empty());
  }
  CHECK(conditional > 20);
}

}  // namespace
}  // namespace docalc::test
