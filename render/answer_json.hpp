#pragma once

#include <docalc/proofs/answer.hpp>
#include <docalc/render/json.hpp>

namespace docalc {

/// {"separates": [a, b], "given", "edges_into_removed", "edges_out_of_removed", "text"}
Json to_json(const Graph& graph, const Separation& separation);
/// {"start", "steps": [{"by", "gives", ...}]}
Json to_json(const Graph& graph, const Chain& chain);
Json to_json(const Graph& graph, const Answer& answer);

}  // namespace docalc
