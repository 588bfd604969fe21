#include <docalc/proofs/derive.hpp>
#include <docalc/proofs/identify/decide.hpp>
#include <docalc/proofs/identify/planner.hpp>
#include <docalc/proofs/identify/replay.hpp>
#include <docalc/proofs/identify/search.hpp>

namespace docalc {

Answer derive(const Graph& graph, const Knowledge& knowledge, const Expression& query,
              const SearchSettings& settings) {
  Answer answer{query};
  const std::vector<Expression> terms = terms_of(query);
  if (!knowledge.is_plain(graph) ||
      std::ranges::any_of(terms, [](const Expression& e) { return e.term().is_counterfactual(); })) {
    answer.reason = "Known distributions, indicators and counterfactuals are not supported.";
    return answer;
  }
  const ProjectionView view(graph);
  Budget budget(settings.budget);
  Planner planner(graph, budget);
  std::vector<PlanPtr> plans;
  Polish polish = Polish::none;
  for (const Expression& term : terms) {
    const Shape shape = term.term().shape();
    if ((answer.hedge = find_hedge(view, shape))) {
      if (!is_hedge(view, *answer.hedge)) throw std::logic_error("a hedge failed its check");
      answer.status = Status::not_identifiable;
      answer.reason = explain(graph, *answer.hedge);
      return answer;
    }
    if (view.ancestors(shape.variables(), view.visible()).size() > searchable_nodes)
      polish = Polish::readable;
    plans.push_back(planner.plan(shape, view.visible()));
  }
  answer.identification = replay(Chain(Kernel(graph), query), plans, polish, [](Chain&) {});
  answer.status = Status::identified;
  return answer;
}

}  // namespace docalc
