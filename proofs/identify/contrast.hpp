#pragma once

#include <vector>

#include <docalc/graph/graph.hpp>
#include <docalc/symbolic/expression.hpp>

namespace docalc {

/// Whether a query is unidentifiable, given that the `blocked` terms in it are and all its others are
/// identifiable. It need not be: unknowns can cancel, as in A - A. This says yes in two cases.
///
/// - One term is blocked, stands once and outside all sums, so that the query would give it back.
/// - Two are, in a difference or a ratio, and they differ only in the values of actions that matter. Then a
///   pair of models that disagree at one value can be given a second value at which they agree.
bool blocks_whole_query(const Graph& graph, const Expression& query, const std::vector<Expression>& blocked);

}  // namespace docalc
