#pragma once

#include <functional>
#include <optional>

#include <docalc/proofs/hedge.hpp>

/// The ID and IDC algorithms on node sets alone, from the joint distribution of a view's visible nodes.
namespace docalc {

/// The hedge that makes the term unidentifiable; nothing if it is identifiable.
std::optional<Hedge> find_hedge(const ProjectionView& view, const Shape& term);

/// Calls `visit(inner, outer)`, while it returns true, for the districts of `causes` whose Q does not follow
/// from Q[within]. Every such `outer` must hold one of the `actions`.
void for_each_hedge(const ProjectionView& view, const NodeSet& causes, const NodeSet& actions,
                    const NodeSet& within, const std::function<bool(const NodeSet&, const NodeSet&)>& visit);

/// Narrows `outer` to the ancestors of `inner`, then to the district of `inner`, until nothing changes.
/// Q[inner] follows from Q[outer] exactly when the result is `inner`.
NodeSet hull(const ProjectionView& view, const NodeSet& inner, NodeSet outer);

}  // namespace docalc
