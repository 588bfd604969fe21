#include <docalc/api/check.hpp>
#include <docalc/api/files.hpp>

namespace docalc {
namespace {

/// The variables that the graph marks as exposures, or else those that the queries act on, causes first.
std::vector<Node> treatments_of(const Problem& problem) {
  NodeSet treatments = problem.diagram.exposures;
  if (!treatments.empty()) return problem.graph().in_order(treatments);
  for (const Query& query : problem.queries) {
    for (const Expression& term : terms_of(query.expression)) {
      treatments |= variables(term.term().actions);
      for (const Event& event : term.term().events()) treatments |= variables(event.world);
    }
  }
  return problem.graph().in_order(treatments);
}

}  // namespace

Outcome CheckResult::outcome() const {
  Outcome outcome = Outcome::answered;
  for (const CheckedProof& proof : proofs) {
    const ProofVerdict verdict = proof.verdict();
    if (verdict != ProofVerdict::valid)
      outcome = worse(outcome, verdict == ProofVerdict::unproved ? Outcome::undecided : Outcome::flawed);
  }
  return outcome;
}

CheckResult check(const Problem& problem, const CheckOptions& options) {
  const Graph& graph = problem.graph();
  const Source& source = options.proof ? *options.proof : problem.source;
  const std::vector<Span> spans = options.proof ? std::vector{source.all()} : problem.proofs;
  if (spans.empty()) {
    const std::size_t end = source.text().find_last_not_of(" \n") + 1;
    throw InputError({source, {end, end}}, "the file has no proof",
                     "Add a block, proof { ... }, or pass --proof with a document.");
  }
  const std::vector<Node> treatments = treatments_of(problem);
  CheckResult result{graph, {}, options.explain};
  std::size_t line = 1;
  std::size_t counted = 0;
  for (const Span span : spans) {
    line += static_cast<std::size_t>(std::ranges::count(source.text({counted, span.begin}), '\n'));
    counted = span.begin;
    result.proofs.push_back(
        check_proof(graph, read_proof({source, span}, line, graph, treatments), options.budget));
  }
  std::vector<Expression> queries;
  for (const Query& query : problem.queries) {
    if (problem.queries_stated) queries.push_back(query.expression);
  }
  set_goals(result.proofs, graph, problem.knowledge, queries);
  return result;
}

Outcome CheckBatch::outcome() const {
  Outcome outcome = Outcome::answered;
  for (const Entry& entry : entries)
    outcome = worse(outcome, entry.result ? entry.result->outcome() : Outcome::bad_input);
  return outcome;
}

CheckBatch check_files(const std::vector<std::string>& problems, const std::vector<std::string>& documents,
                       const ProblemOptions& problem_options, const CheckOptions& options) {
  CheckBatch batch;
  const auto guarded = [&](const std::string& file, const auto& work) {
    try {
      work();
    } catch (const InputError& error) {
      batch.entries.push_back({file, std::nullopt, error});
    }
  };
  for (const std::string& file : problems) {
    guarded(file, [&] {
      const Problem problem = load_problem(read_source(file), problem_options);
      if (documents.empty()) batch.entries.push_back({file, check(problem, options)});
      for (const std::string& document : documents) {
        guarded(document, [&] {
          batch.entries.push_back(
              {document, check(problem, {read_source(document), options.budget, options.explain})});
        });
      }
    });
  }
  return batch;
}

}  // namespace docalc
