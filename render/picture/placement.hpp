#pragma once

#include <docalc/render/picture/layout.hpp>

/// The two halves of `lay_out`.
namespace docalc {

/// Gives centres to the bubbles, and bends the curves as the diagram asks. Returns which curves it bent.
std::vector<bool> place_nodes(Layout& layout);

/// Bends the other curves: around the nodes in their way, and a bidirected one always.
void route_edges(Layout& layout, const std::vector<bool>& bent);

}  // namespace docalc
