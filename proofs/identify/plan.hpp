#pragma once

#include <functional>
#include <memory>
#include <vector>

#include <docalc/graph/projection.hpp>
#include <docalc/proofs/chain.hpp>
#include <docalc/proofs/identify/freedom.hpp>

namespace docalc {

struct Plan;
using PlanPtr = std::shared_ptr<const Plan>;

/// How to bring a term to known ones, on shapes alone: one move, and a plan for each term that it gives.
/// A plan proves nothing until it is replayed in the kernel.
///
///   a rule              the new term
///   total probability   P(y | z, w), P(z | w)
///   marginalization     P(y, z | w)
///   chain rule          the factors, the last block first
///   conditioning        the top, the bottom
struct Plan {
  Shape shape;
  Reason by = Reason::algebra;
  std::vector<PlanPtr> parts;  ///< None for a known term.
  std::size_t steps = 0;       ///< Without lemmas.
  std::size_t terms = 1;       ///< Of the formula.

  static PlanPtr known(Shape shape);
  static PlanPtr move(Shape shape, Reason by, std::vector<PlanPtr> parts);
  /// The rule moves from the shape, and then the plan of the shape that they end at.
  static PlanPtr after(const Shape& shape, const std::vector<RuleMove>& moves, PlanPtr rest);
};

/// The same moves on changed shapes, with `leaf`'s plan for each changed known term. Null if it gives none.
PlanPtr mapped(const PlanPtr& plan, const std::function<Shape(const Shape&)>& change,
               const std::function<PlanPtr(const Shape&)>& leaf);
NodeSet variables_in_formula(const PlanPtr& plan);

Shape up(const Renumbering& numbers, const Shape& shape);
Shape down(const Renumbering& numbers, const Shape& shape);
/// A plan in a projection as a plan in the whole graph.
PlanPtr up(const Renumbering& numbers, const PlanPtr& plan);

}  // namespace docalc
