#pragma once

#include <optional>

#include <docalc/graph/separation.hpp>

namespace docalc {

/// A set of allowed nodes that, with `claim.given`, makes the claim hold, and of which no node can be
/// spared; nothing if there is none. Of such sets it is the one nearest to `claim.a`. Linear time.
std::optional<NodeSet> minimal_separator(const Graph& graph, const Separation& claim, const NodeSet& allowed);

}  // namespace docalc
