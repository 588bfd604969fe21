#pragma once

#include <functional>
#include <optional>

#include <docalc/graph/projection.hpp>
#include <docalc/symbolic/term.hpp>

namespace docalc {

/// A set of visible nodes that holds the term's own and identifies it, and of which no other can be hidden.
/// It prefers nodes near the actions, and past some dozens that are needed it stops trying to hide more.
/// The term must be identifiable in the view.
///
/// A proof in the projection onto that set is a proof in the whole graph, step for step. This is what
/// keeps the proofs of large graphs readable.
NodeSet shrink(const ProjectionView& view, const Shape& term);

/// The candidates by their distance from a set, over edges of any kind.
std::vector<Node> nearest_first(const Graph& graph, const NodeSet& from, const NodeSet& candidates);

using SetTest = std::function<bool(const NodeSet&)>;

/// `base` with enough of the candidates to pass the test, early ones first; nothing if no leading part of
/// them is enough. If the test is monotone, none of them can be spared.
std::optional<NodeSet> least_passing(const NodeSet& base, std::span<const Node> candidates,
                                     const SetTest& passes);

}  // namespace docalc
