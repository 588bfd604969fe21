#pragma once

#include <docalc/graph/separator.hpp>

/// The independencies that data on a graph's observed variables must show. Indicators count as conditioned
/// on, and are not listed.
namespace docalc {

/// The least part of `among` given which the nodes are independent of the rest of it.
NodeSet markov_blanket(const Graph& graph, const NodeSet& nodes, const NodeSet& among);

enum class Implied : std::uint8_t {
  all_minimal,  ///< For each pair that can be separated, every set of which no node can be spared.
  one_per_pair,
  local,  ///< Each node is independent of those before it, given its blanket among them.
};

void list_independencies(const Graph& graph, Implied which, const Receiver<Separation>& receive);

}  // namespace docalc
