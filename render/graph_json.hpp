#pragma once

#include <docalc/graph/diagram.hpp>
#include <docalc/render/json.hpp>

namespace docalc {

/// {"nodes", "directed", "bidirected", "undirected", "latent", ...}, which docalc reads back to the same
/// diagram.
Json to_json(const Diagram& diagram);

}  // namespace docalc
