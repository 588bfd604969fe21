#pragma once

#include <optional>
#include <vector>

#include <docalc/graph/separator.hpp>

namespace docalc {

/// A shortest directed path from one set to another in the cut graph. If they share a node, that node alone.
std::optional<Path> directed_path(const Graph& graph, const NodeSet& from, const NodeSet& to, Cut cut = {});

/// The first path and then the second, which starts where the first ends.
Path joined(Path first, const Path& second);

/// The nodes at which two arrowheads of the path meet.
std::vector<Node> colliders_on(const Path& path);

}  // namespace docalc
