#include <array>

#include <docalc/proofs/chain.hpp>

namespace docalc {

std::string_view name_of(Reason reason) {
  constexpr std::array names = {
      "rule 1",       "rule 2",      "rule 3",  "marginalization", "chain rule",  "total probability",
      "conditioning", "expectation", "algebra", "lemma",           "consistency", "exclusion",
      "independence"};
  return names.at(static_cast<std::size_t>(reason));
}

Reason reason_of(Rule rule) {
  return rule == Rule::observation ? Reason::rule_1
         : rule == Rule::exchange  ? Reason::rule_2
                                   : Reason::rule_3;
}

Rule rule_of(Reason reason) {
  return reason == Reason::rule_1   ? Rule::observation
         : reason == Reason::rule_2 ? Rule::exchange
                                    : Rule::action;
}

void Chain::add(Step step) {
  theorem_ = Kernel(theorem_.graph()).transitivity(theorem_, step.theorem);
  steps_.push_back(std::move(step));
}

void Chain::rewrite(Reason by, const Address& address, const Theorem& theorem) {
  add({by, rewrite_at(Kernel(theorem_.graph()), last(), address, theorem), {theorem}});
}

void Chain::apply(Rule rule, const Address& address, const Term& result) {
  const Kernel kernel(theorem_.graph());
  const Expression old = subexpression(last(), address);
  rewrite(reason_of(rule), address, kernel.by_rule(rule, old.term(), result));
  steps_.back().separation = kernel.condition(rule, old.term(), result);
}

std::size_t step_count(const Derivation& derivation) {
  std::size_t count = 0;
  for (const Chain& chain : derivation) count += chain.steps().size();
  return count;
}

}  // namespace docalc
