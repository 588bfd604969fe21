#pragma once

#include <optional>
#include <span>

#include <docalc/numeric/discovery/background.hpp>

namespace docalc::discovery {

/// The p-value of an independence, or nothing if there is no telling. Several threads call it at once.
using IndependenceTest = std::function<std::optional<double>(Node a, Node b, std::span<const Node> given)>;

struct PcResult {
  Pdag graph;
  std::size_t conflicts =
      0;  ///< Colliders that were dropped, as stronger ones or the background contradict them.
};

/// The order-independent PC algorithm of Colombo and Maathuis (2014), with their majority rule: a triple is a
/// collider if its middle is missing from more than two thirds of the sets that separate its ends. Colliders
/// that clash are settled by their support. `depth` is the most nodes that a test is given.
PcResult pc(Node size, const IndependenceTest& test, double alpha, const Settings& settings = {},
            std::size_t depth = SIZE_MAX);

}  // namespace docalc::discovery
