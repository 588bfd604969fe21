#pragma once

#include <docalc/graph/graph.hpp>
#include <docalc/proofs/kernel/kernel.hpp>

/// What the three rules allow for a term, on node sets alone. The kernel checks again what is used.
namespace docalc {

/// The least of the terms that the rules make equal to this one: every observation that can be is an
/// action, and every action that can be is gone.
Shape reduced(const Graph& graph, const Shape& shape);

/// The observations that rule 2 can turn into actions, all at once.
NodeSet exchangeable(const Graph& graph, const Shape& shape);

/// The observations that rule 1 can delete, all at once.
NodeSet needless(const Graph& graph, const Shape& shape);

struct RuleMove {
  Rule rule;
  Shape gives;
};

/// Uses of the rules that lead from one shape to the other, each variable moving once.
std::optional<std::vector<RuleMove>> route(const Graph& graph, const Shape& from, const Shape& to);

}  // namespace docalc
