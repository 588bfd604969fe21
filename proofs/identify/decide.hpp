#pragma once

#include <optional>

#include <docalc/proofs/hedge.hpp>

/// The ID and IDC algorithms on node sets alone, from the joint distribution of a view's visible nodes.
namespace docalc {

/// The hedge that makes the term unidentifiable; nothing if it is identifiable.
std::optional<Hedge> find_hedge(const ProjectionView& view, const Shape& term);

/// Narrows `outer` to the ancestors of `inner`, then to the district of `inner`, until nothing changes.
/// Q[inner] follows from Q[outer] exactly when the result is `inner`.
NodeSet hull(const ProjectionView& view, const NodeSet& inner, NodeSet outer);

}  // namespace docalc
