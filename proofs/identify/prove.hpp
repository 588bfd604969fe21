#pragma once

#include <docalc/proofs/derive.hpp>

namespace docalc {

/// One answer, with the settings' used and avoided variables, and without alternatives or remedies.
Answer prove(const Graph& graph, const Knowledge& knowledge, const Expression& query,
             const SearchSettings& settings);

/// The variables in the formula and its definitions.
NodeSet variables_used(const Identification& identification);

}  // namespace docalc
