#pragma once

#include <docalc/proofs/derive.hpp>

#include "support/problems.hpp"

namespace docalc::test {

/// The answer to the file's first query.
Answer answer_to(const std::string& file, const SearchSettings& settings = {});
/// Its formula as text, or its status.
std::string formula_of(const std::string& file, const SearchSettings& settings = {});

/// Requires that the formula is in known terms and, in a graph small enough, equals the query in a random
/// model.
void require_true(const Graph& graph, const Knowledge& knowledge, const Identification& found,
                  Random& random);

}  // namespace docalc::test
