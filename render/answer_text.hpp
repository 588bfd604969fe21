#pragma once

#include <string>

#include <docalc/render/answer_lines.hpp>

namespace docalc {

/// "A <- B <-> C"
std::string to_text(const Graph& graph, const Path& path);
/// "Y _||_ X | Z without edges out of X"
std::string to_text(const Graph& graph, const Separation& separation);

/// Numbered lines with their reasons, the lemmas first.
std::string to_text(const Graph& graph, const Derivation& derivation, const Style& style);
std::string to_text(const Graph& graph, const Answer& answer, const Style& style);

}  // namespace docalc
