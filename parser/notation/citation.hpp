#pragma once

#include <docalc/parser/notation/names.hpp>
#include <docalc/parser/notation/token.hpp>
#include <docalc/parser/written_proof.hpp>

namespace docalc::notation {

/// Adds the rule numbers and the separations that some words assert. Words that deny something assert nothing,
/// and neither does a separation that cannot be read in full: a comment must not be held against its writer.
void read_citation(const Tokens& tokens, const Names& names, Range words, Citation& citation);

}  // namespace docalc::notation
