#pragma once

#include <docalc/proofs/check/lemmas.hpp>
#include <docalc/proofs/check/workbench.hpp>

namespace docalc {

/// Proves an equation as a textbook would: some earlier results and some uses of the rules on the terms that
/// differ, and then the laws of probability. It tries a few plans and is not complete, but what it finds is
/// short, and uses only the allowed rules.
std::optional<Theorem> prove_as_a_textbook(Workbench& bench, const Expression& left, const Expression& right,
                                           RuleSet allowed, const Lemmas& lemmas);

}  // namespace docalc
