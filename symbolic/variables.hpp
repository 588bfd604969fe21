#pragma once

#include <docalc/symbolic/expression.hpp>

namespace docalc {

/// The variables of the events and of all their worlds.
NodeSet all_variables(const Events& events);
/// The same for every term of the expression.
NodeSet all_variables(const Expression& expression);

}  // namespace docalc
