#pragma once

#include <ostream>
#include <set>
#include <vector>

#include <docalc/graph/adjustment.hpp>
#include <docalc/render/graph_text.hpp>

#include "support/problems.hpp"

/// The definitions about paths, applied to every path. They share no code with `reach`.
namespace docalc::test {

/// The paths that meet `from` only at their start and `to` only at their end.
std::vector<Path> all_paths(const Graph& graph, const NodeSet& from, const NodeSet& to, const Cut& cut = {});
bool is_directed(const Path& path);
/// The set and all that directed paths lead to.
NodeSet downstream(const Graph& graph, NodeSet nodes, const Cut& cut = {});
bool is_open(const Graph& graph, const Path& path, const NodeSet& given, const Cut& cut = {});
bool separates(const Graph& graph, const Separation& claim);
/// Whether it repeats no node and uses only edges that the cut graph has.
bool is_path(const Graph& graph, const Path& path, const Cut& cut = {});

std::vector<NodeSet> subsets(const NodeSet& nodes);
std::set<NodeSet> minimal_among(const std::set<NodeSet>& sets);

/// Sparser than `random_graph`, with some latent nodes and bidirected edges if `hidden` is set.
Graph small_graph(Random& random, std::size_t size, bool hidden);
/// One or two treatments and outcomes, and now and then nodes to include and exclude.
Effect small_effect(Random& random, const Graph& graph);

/// All that a listing gives.
template <class Item, class List>
std::multiset<Item> collected(List list) {
  std::multiset<Item> items;
  list([&](const Item& item) { return items.insert(item), true; });
  return items;
}

template <class Item>
bool same_items(const std::multiset<Item>& listed, const std::set<Item>& expected) {
  return std::ranges::equal(listed, expected);
}

inline std::string shown(const Graph& graph, const Effect& effect = {}) {
  return to_dagitty({graph, effect.treatments, effect.outcomes, effect.included});
}

}  // namespace docalc::test
