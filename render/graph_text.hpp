#pragma once

#include <string>

#include <docalc/graph/diagram.hpp>

/// Diagrams in the forms that other programs read. docalc reads both back to the same diagram.
namespace docalc {

/// Remarks that both languages can hold as attributes. dagitty has no comments.
struct Annotations {
  std::vector<std::pair<std::string, std::string>> of_graph;  ///< Keys, which are words, with any text.
  std::map<Edge, std::string> of_edges;                       ///< Each an attribute, as it is written.
};

/// A `dag { }` block, or a `pdag { }` block if an edge is undirected.
std::string to_dagitty(const Diagram& diagram, const Annotations& annotations = {});

/// A Graphviz digraph. Roles become attributes that Graphviz passes over, a latent node DoWhy's
/// observed="no", and a position a pinned one, whose y grows upwards.
std::string to_dot(const Diagram& diagram, const Annotations& annotations = {});

}  // namespace docalc
