#pragma once

#include <optional>
#include <span>
#include <string>

#include <docalc/graph/builder.hpp>

/// What the attributes of nodes and edges mean. dagitty, DOT and GML share them.
namespace docalc {

struct Attribute {
  std::string key;  ///< In lower case.
  std::optional<std::string> value;
  Span span;
};

/// "1.5,-2". Graphviz's pinned "1.5,2!" is the same point, as its y grows upwards.
std::optional<Point> parse_point(std::string_view text);

/// Gives the node the roles, position and label that the attributes state. Throws InputError.
void describe_node(GraphBuilder& builder, GraphBuilder::Handle node, std::span<const Attribute> attributes,
                   const Source& source);

/// The ends of an edge that have arrowheads, and its curve.
struct EdgeShape {
  bool at_left = false;
  bool at_right = true;
  std::optional<Point> bend;
};

/// The shape of an edge once Graphviz's `dir` and the like are heeded. Throws InputError.
EdgeShape described_edge(EdgeShape shape, std::span<const Attribute> attributes, const Source& source);

void add_edge(GraphBuilder& builder, GraphBuilder::Handle left, GraphBuilder::Handle right,
              const EdgeShape& shape, Span span);

}  // namespace docalc
