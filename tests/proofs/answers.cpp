#include "answers.hpp"

#include <docalc/symbolic/print.hpp>
#include <doctest/doctest.h>

#include "support/truth.hpp"

namespace docalc::test {

Answer answer_to(const std::string& file, const SearchSettings& settings) {
  const Problem problem = problem_of(file);
  return derive(problem.graph(), problem.knowledge, problem.queries.front().expression, settings);
}

std::string formula_of(const std::string& file, const SearchSettings& settings) {
  const Answer answer = answer_to(file, settings);
  return answer.identification ? to_text(graph_of(file), answer.identification->formula())
                               : std::string(name_of(answer.status));
}

void require_true(const Graph& graph, const Knowledge& knowledge, const Identification& found,
                  Random& random) {
  constexpr std::size_t most_nodes_enumerated = 8;
  const Theorem whole = found.written_out();
  CAPTURE(to_text(graph, whole.left()));
  REQUIRE(knowledge.covers(graph, whole.right()));
  if (graph.size() <= most_nodes_enumerated)
    REQUIRE(Truth(graph, random).agree(whole.left(), whole.right(), random));
}

}  // namespace docalc::test
