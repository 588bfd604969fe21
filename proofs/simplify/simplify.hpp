#pragma once

#include <docalc/proofs/chain.hpp>
#include <docalc/symbolic/knowledge.hpp>

namespace docalc {

/// Adds kernel steps that make the chain's last line smaller: it drops needless conditions, sums out what
/// sums to one, cancels, merges chains, forms expectations and pulls factors out of sums.
/// Only known terms are changed, into known terms, and the `kept` variables are not summed away.
void simplify(Chain& chain, const Knowledge& knowledge, const NodeSet& kept = {});

}  // namespace docalc
