#pragma once

#include <string>

#include <docalc/base/error.hpp>
#include <docalc/proofs/check/checker.hpp>

namespace docalc {

/// {"file", "verdict", "steps", "queries"} on one line. With `explain`, each proved step has its
/// "inferences".
std::string to_json_line(const Graph& graph, const CheckedProof& proof, bool explain);

/// {"file", "verdict": "unreadable", "error"}, which keeps the lines of many files in step with them.
std::string unreadable_json_line(const std::string& file, const Error& error);

}  // namespace docalc
