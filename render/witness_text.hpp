#pragma once

#include <string>

#include <docalc/proofs/witness/witness.hpp>
#include <docalc/render/style.hpp>

namespace docalc {

/// "Y = X xor U xor N" for each bit of model 0 or 1, causes first.
std::vector<std::string> equations_of(const Witness& witness, std::size_t model);

/// The coins, the equations of both models, and the query's two values, indented by two columns.
std::string to_text(const Witness& witness, const Expression& query, const Style& style);

}  // namespace docalc
