#pragma once

#include <span>

#include <docalc/numeric/discovery/background.hpp>

namespace docalc::discovery {

/// A variable's share of a score that is the same for equivalent graphs. Higher is better. Several threads
/// call it at once.
using LocalScore = std::function<double(Node variable, std::span<const Node> parents)>;

/// Greedy equivalence search (Chickering 2002): it inserts edges while that raises the score, then deletes
/// them, and starts again until neither helps. It begins with the required edges.
Pdag ges(Node size, const LocalScore& score, const Settings& settings = {});

}  // namespace docalc::discovery
