#pragma once

#include <docalc/base/source.hpp>
#include <docalc/graph/separation.hpp>

namespace docalc {

/// Reads `A, B _||_ C | D`. The sign may also be ⊥, ⫫ or \perp, sets may stand in braces, and a name needs
/// quotes only if it holds a comma, a bar or a bracket. Throws InputError.
Separation read_claim(const Source& source, const Graph& graph);

}  // namespace docalc
