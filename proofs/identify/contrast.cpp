#include <algorithm>

#include <docalc/base/rational.hpp>
#include <docalc/proofs/identify/contrast.hpp>
#include <docalc/proofs/identify/freedom.hpp>

namespace docalc {
namespace {

using Kind = Expression::Kind;

std::size_t occurrences(const Expression& whole, const Expression& term) {
  return static_cast<std::size_t>(std::ranges::count(terms_of(whole), term));
}

bool is_nonzero(const Expression& expression) {
  if (expression.is(Kind::term)) return !expression.term().is_counterfactual();
  return expression.is_one() ||
         (expression.is(Kind::number) && Rational::parse(expression.literal()) != Rational(0));
}

/// Whether `whole` is a one-to-one function of the part.
bool determines(const Expression& whole, const Expression& part) {
  if (whole == part) return true;
  const std::vector<Expression>& parts = whole.parts();
  const auto inner =
      std::ranges::find_if(parts, [&](const Expression& candidate) { return determines(candidate, part); });
  if (whole.is(Kind::sum) || inner == parts.end()) return false;
  return whole.is(Kind::addition) || std::ranges::all_of(parts, [&](const Expression& other) {
           return &other == &*inner || is_nonzero(other);
         });
}

bool differ_in_actions_that_matter(const Graph& graph, const Term& a, const Term& b) {
  if (a.shape() != b.shape() || a.outcomes != b.outcomes || a.observations != b.observations ||
      a.is_counterfactual())
    return false;
  const NodeSet matter = reduced(graph, a.shape()).actions;
  const auto same = [](const Event& one, const Event& other) {
    const auto number = Rational::parse(one.value.constant);
    return one == other || (number && number == Rational::parse(other.value.constant));
  };
  return !std::ranges::equal(only(a.actions, matter), only(b.actions, matter), same);
}

}  // namespace

bool blocks_whole_query(const Graph& graph, const Expression& query, const std::vector<Expression>& blocked) {
  if (std::ranges::any_of(blocked, [&](const Expression& term) { return occurrences(query, term) != 1; }))
    return false;
  if (blocked.size() == 1) return determines(query, blocked.front());
  if (blocked.size() != 2) return false;
  const Expression& a = blocked[0];
  const Expression& b = blocked[1];
  return differ_in_actions_that_matter(graph, a.term(), b.term()) &&
         (determines(query, a - b) || determines(query, a / b));
}

}  // namespace docalc
