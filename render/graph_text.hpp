#pragma once

#include <string>

#include <docalc/graph/diagram.hpp>

/// Diagrams in the forms that other programs read. docalc reads both back to the same diagram.
namespace docalc {

/// A `dag { }` block, or a `pdag { }` block if an edge is undirected.
std::string to_dagitty(const Diagram& diagram);

/// A Graphviz digraph. Roles become attributes that Graphviz passes over, a latent node DoWhy's
/// observed="no", and a position a pinned one, whose y grows upwards.
std::string to_dot(const Diagram& diagram);

}  // namespace docalc
