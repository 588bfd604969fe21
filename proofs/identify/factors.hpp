#pragma once

#include <functional>

#include <docalc/proofs/identify/plan.hpp>

/// The moves that ID and its generalisations share. Each returns null if a piece has no plan.
namespace docalc {

using PieceMaker = std::function<PlanPtr(const Shape&)>;

/// The rules from the term to that of the plan, which must have the same reduced form, and then the plan.
PlanPtr by_rules_to(const Graph& graph, const Shape& term, const PlanPtr& rest);

/// The term as a marginal of the product of the factors, which are the chain rule's, first block first.
PlanPtr from_factors(const Shape& term, std::vector<PlanPtr> factors);

/// P(y | do(x), w) as a ratio of two terms without observations.
PlanPtr by_ratio(const Shape& term, const PieceMaker& plan);

/// P(y | do(x)) by the chain rule over the causes of Y, so that each factor is the Q of a district or a
/// conditional of one. Neighbouring factors stay together where `at_once` has a plan for both.
PlanPtr by_districts(const Shape& term, const ProjectionView& view, const PieceMaker& at_once,
                     const PieceMaker& plan);

}  // namespace docalc
