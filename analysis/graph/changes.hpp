#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <docalc/graph/builder.hpp>

namespace docalc {

/// What a person does to a picture.
struct Change {
  /// `arrange` forgets all positions and bends.
  enum class Kind : std::uint8_t { add, remove, rename, move, mark, unmark, link, unlink, arrange };

  Kind kind;
  std::string node;
  std::string other;  ///< The new name, or the far end of the edge.
  Link link = Link::directed;
  Role role = Role::exposure;
  Point position;
};

/// A node has one role, so a new one takes the place of the others. Throws InputError for a cycle, a name
/// that is taken, and a node or an edge that is not there.
Diagram changed(Diagram diagram, const Change& change);

/// A short name that differs from each node's by more than letter case.
std::string free_name(const Graph& graph);

/// The nodes that have the role.
const NodeSet& nodes_with(const Diagram& diagram, Role role);

/// The diagram's parts under a new name for each node. An empty name leaves the node out.
GraphBuilder builder_of(const Diagram& diagram, const std::vector<std::string>& names);

}  // namespace docalc
