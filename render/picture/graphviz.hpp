#pragma once

#include <optional>
#include <string>

namespace docalc {

/// Lays out a graph in DOT with one of Graphviz's engines, and gives the result in Graphviz's "plain" format.
/// Nothing if Graphviz is not installed. It is loaded at the first call, so that it slows no other job's
/// start.
std::optional<std::string> run_graphviz(const std::string& dot, const char* engine);

}  // namespace docalc
