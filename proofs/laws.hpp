#pragma once

#include <vector>

#include <docalc/proofs/kernel/kernel.hpp>

/// Inferences that are put together from the kernel's. Like those, they throw Refusal.
namespace docalc {

/// The indices of the parts that lead from an expression down to a subexpression.
using Address = std::vector<std::size_t>;

const Expression& subexpression(const Expression& whole, const Address& address);
/// Where the part first stands. Throws std::invalid_argument if it does not.
Address address_of(const Expression& whole, const Expression& part);

/// whole = whole with the theorem's right side for its left side, which stands at the address.
Theorem rewrite_at(const Kernel& kernel, const Expression& whole, const Address& address,
                   const Theorem& theorem);

/// whole = whole with each subexpression replaced for which `replacement` gives a theorem, outermost first.
using Replacement =
    std::function<std::optional<Theorem>(const Expression& part, const std::vector<Symbol>& bound)>;
Theorem rewrite_all(const Kernel& kernel, const Expression& whole, const Replacement& replacement);

/// Transitivity over a list that is not empty.
Theorem chained(const Kernel& kernel, const std::vector<Theorem>& theorems);

/// P(a, b, c | w) = P(c | a, b, w) P(b | a, w) P(a | w), for the blocks a, b, c of the term's outcomes.
Theorem chain_rule(const Kernel& kernel, const Term& term, const std::vector<Events>& blocks);

/// P(y | w) = sum_z P(y | z, w) P(z | w), and E[Y | w] = sum_z E[Y | z, w] P(z | w).
Theorem total_probability(const Kernel& kernel, const Term& term, const Events& over);

}  // namespace docalc
