#pragma once

#include <map>
#include <string>

#include <docalc/graph/graph.hpp>

namespace docalc {

/// A position as dagitty gives it: y grows downwards.
struct Point {
  double x = 0;
  double y = 0;

  bool operator==(const Point&) const = default;
};

/// A graph as a person drew it: with the roles, positions and labels that play no part in proofs.
struct Diagram {
  Graph graph;
  NodeSet exposures;
  NodeSet outcomes;
  NodeSet adjusted;
  std::map<Node, Point> positions;
  std::map<Node, std::string> labels;
  std::map<Edge, Point> directed_bends;    ///< The control points of curved arrows.
  std::map<Edge, Point> bidirected_bends;  ///< Keyed from the lesser node.
};

}  // namespace docalc
