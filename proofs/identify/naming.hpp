#pragma once

#include <string>

#include <docalc/proofs/chain.hpp>

namespace docalc {

/// "back-door formula", "front-door formula" or "g-formula" if the derivation ends at one, by the form of the
/// formula alone; otherwise empty. A contrast has the name of its one shared term.
std::string name_of_formula(const Derivation& derivation);

}  // namespace docalc
