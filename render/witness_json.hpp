#pragma once

#include <docalc/proofs/witness/witness.hpp>
#include <docalc/render/json.hpp>

namespace docalc {

/// {"models", "at", "values", "equations", "coins"}. Where the tables are too large, "models" gives way to a
/// "note".
Json to_json(const Witness& witness);

}  // namespace docalc
