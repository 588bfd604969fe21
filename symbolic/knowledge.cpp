#include <algorithm>

#include <docalc/symbolic/knowledge.hpp>

namespace docalc {

Knowledge Knowledge::observational(const Graph& graph) {
  return {{{graph.observed() - graph.indicators(), {}, graph.marks().selection}}};
}

bool Knowledge::is_plain(const Graph& graph) const {
  return !experiments && graph.indicators().empty() && distributions == observational(graph).distributions;
}

std::optional<std::size_t> Knowledge::source_of(const Shape& shape) const {
  for (std::size_t i = 0; i < distributions.size(); ++i) {
    const Shape& known = distributions[i];
    if (shape.actions == known.actions && known.observations.is_subset_of(shape.observations) &&
        (shape.outcomes | (shape.observations - known.observations)).is_subset_of(known.outcomes)) {
      return i;
    }
  }
  return std::nullopt;
}

bool Knowledge::covers(const Graph& graph, const Term& term) const {
  if (term.is_counterfactual()) return false;
  const Shape shape = term.shape();
  return source_of(shape) ||
         (experiments && shape.variables().is_subset_of(graph.observed() - graph.indicators()));
}

bool Knowledge::covers(const Graph& graph, const Expression& expression) const {
  return std::ranges::all_of(terms_of(expression),
                             [&](const Expression& term) { return covers(graph, term.term()); });
}

}  // namespace docalc
