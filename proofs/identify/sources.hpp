#pragma once

#include <optional>
#include <string>

#include <docalc/graph/projection.hpp>
#include <docalc/symbolic/knowledge.hpp>

/// What several known distributions can identify, on node sets alone.
namespace docalc {

/// The knowledge if only the kept variables had been measured.
Knowledge restricted(const Knowledge& knowledge, const NodeSet& kept);

/// The first district of the term whose Q follows from no distribution, even if each were completed to all
/// visible variables in its experiment and population. This is gID (Lee, Correa and Bareinboim 2019) with its
/// conditional and transport forms, which are complete: with such a district, the term is not identifiable.
/// The view must show the indicators and the actions of the distributions, and the term must name no
/// indicator.
std::optional<NodeSet> missing_district(const ProjectionView& view, const Knowledge& knowledge,
                                        const Shape& term);

/// Why the term is not identifiable, if that can be proved.
std::optional<std::string> obstacle(const Graph& graph, const Knowledge& knowledge, const Shape& term);

}  // namespace docalc
