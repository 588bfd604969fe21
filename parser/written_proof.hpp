#pragma once

#include <bitset>
#include <string>
#include <vector>

#include <docalc/graph/separation.hpp>
#include <docalc/parser/resolve.hpp>

namespace docalc {

/// Some of the three rules, each at its number.
using RuleSet = std::bitset<4>;

/// A separation that a reason asserts.
struct StatedSeparation {
  Separation claim;
  bool names_graph = false;  ///< If not, the writer may mean the graph that the step's rule cuts.
  Span span;
};

/// An independence of potential outcomes that a reason asserts, as the equation P(a | b, c) = P(a | c).
struct StatedIndependence {
  Expression with;
  Expression without;
  Span span;
};

/// All of a reason that can be right or wrong. Its other words are comments.
struct Citation {
  RuleSet rules;
  std::vector<StatedSeparation> separations;
  std::vector<StatedIndependence> independences;
};

struct WrittenFormula {
  Resolved resolved;
  Span span;
};

/// One equals sign.
struct WrittenStep {
  std::size_t left;  ///< An index among the proof's formulas.
  std::size_t right;
  std::size_t line;  ///< Of the sign.
  Citation citation;
};

struct WrittenProof {
  Place place;
  std::vector<WrittenFormula> formulas;
  std::vector<WrittenStep> steps;  ///< Never empty.
};

/// Reads the equalities between formulas in a text, and their reasons. The prose around them is passed over,
/// but nothing that looks like a step is: that throws InputError, as does a text without steps.
///
/// `first_line` is the number of the line on which the place starts. `treatments` are the variables that the
/// bare values of Y(1) and Y(1, 0) belong to.
WrittenProof read_proof(const Place& place, std::size_t first_line, const Graph& graph,
                        const std::vector<Node>& treatments = {});

}  // namespace docalc
