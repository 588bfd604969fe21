#include <docalc/symbolic/variables.hpp>

namespace docalc {

NodeSet all_variables(const Events& events) {
  NodeSet found = variables(events);
  for (const Event& event : events) found |= all_variables(event.world);
  return found;
}

NodeSet all_variables(const Expression& expression) {
  NodeSet found;
  for (const Expression& term : terms_of(expression)) found |= all_variables(term.term().events());
  return found;
}

}  // namespace docalc
