#pragma once

#include <functional>

#include <docalc/graph/projection.hpp>
#include <docalc/symbolic/term.hpp>

namespace docalc {

/// A set of visible nodes that holds the term's own and identifies it, and of which no other can be hidden.
/// It prefers nodes near the actions. The term must be identifiable in the view.
///
/// A proof in the projection onto that set is a proof in the whole graph, step for step. This is what
/// keeps the proofs of large graphs readable.
NodeSet shrink(const ProjectionView& view, const Shape& term);

/// The candidates by their distance from a set, over edges of any kind.
std::vector<Node> nearest_first(const Graph& graph, const NodeSet& from, const NodeSet& candidates);

/// A subset of the candidates that, with `base`, passes a monotone test and of which none can be spared.
/// It prefers early candidates. All of them together must pass.
NodeSet minimal_addition(const NodeSet& base, std::span<const Node> candidates,
                         const std::function<bool(const NodeSet&)>& passes);

}  // namespace docalc
