#pragma once

#include <optional>
#include <span>
#include <string>

#include <docalc/graph/diagram.hpp>
#include <docalc/proofs/answer.hpp>
#include <docalc/render/style.hpp>
#include <docalc/symbolic/knowledge.hpp>

/// Answers as a query file, which `check` accepts.
namespace docalc {

/// The `dag` block and the `known` statements. `data_files` has an entry for each known distribution.
std::string premises_text(const Diagram& diagram, const Knowledge& knowledge,
                          std::span<const std::optional<std::string>> data_files);

/// The query, with a `proof` block for each formula. An answer without a formula becomes a remark.
std::string proof_text(const Graph& graph, const Answer& answer, const Style& style);

}  // namespace docalc
