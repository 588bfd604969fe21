#include <array>
#include <map>

#include <docalc/proofs/check/checker.hpp>
#include <docalc/proofs/check/progress.hpp>

namespace docalc {
namespace {

/// The graphs that a separation could be meant in, if its writer names none: the whole, those that the step's
/// terms act in, and those that its rules cut.
std::vector<Cut> possible_cuts(const Kernel& kernel, const Elaboration& proof) {
  std::vector<Cut> cuts(1);
  for (const Step& step : proof.inferences) {
    if (!step.theorem.left().is(Expression::Kind::term)) continue;
    cuts.push_back({.into = variables(step.theorem.left().term().actions)});
    if (const auto separation = separation_of(kernel, step)) cuts.push_back(separation->cut);
  }
  return cuts;
}

std::optional<Path> refuting_path(const Kernel& kernel, const StatedSeparation& stated,
                                  const Elaboration& proof) {
  const Graph& graph = kernel.graph();
  Separation claim = stated.claim;
  claim.given |= graph.marks().transport - claim.a - claim.b;
  auto path = open_path(graph, claim);
  if (!path || stated.names_graph) return path;
  std::vector<Cut> cuts = possible_cuts(kernel, proof);
  // A leap's own proof may go another way than its writer's, who may have had rule 2 or 3 in mind.
  if (proof.inferences.size() > 1)
    cuts.insert(cuts.end(), {{.into = claim.a}, {.into = claim.b}, {.out_of = claim.a}, {.out_of = claim.b}});
  for (const Cut& cut : cuts) {
    claim.cut = {cut.into | stated.claim.cut.into, cut.out_of};
    if (holds(graph, claim)) return std::nullopt;
  }
  return path;
}

CheckedStep check_step(const Kernel& kernel, const Expression& left, const Resolved& written,
                       const Citation& citation, const Lemmas& lemmas, std::size_t budget) {
  const Expression& right = written.expression;
  CheckedStep step{.attempt = elaborate(kernel, left, right, citation.rules, lemmas, budget)};
  if (const auto& proof = step.attempt.proof) {
    if (proof->theorem.left() != left || proof->theorem.right() != right)
      throw std::logic_error("an elaboration proved another step than the written one");
    for (const StatedSeparation& stated : citation.separations) {
      if (auto path = refuting_path(kernel, stated, *proof))
        step.false_separations.push_back({stated, *std::move(path)});
    }
    for (const StatedIndependence& stated : citation.independences) {
      if (!is_provable(kernel, stated.with, stated.without, budget) &&
          refute(kernel.graph(), stated.with, stated.without).counter_model)
        step.false_independences.push_back(stated);
    }
    const bool is_miscited = step.attempt.needs_other_rules || !step.false_separations.empty() ||
                             !step.false_independences.empty();
    step.verdict = is_miscited ? StepVerdict::wrong_reason : StepVerdict::ok;
    return step;
  }
  step.refutation = refute(kernel.graph(), left, right);
  if (!step.refutation.counter_model) return step;
  step.verdict = StepVerdict::invalid;
  const auto& other = written.with_short_sums;
  step.diagnosis = other && is_provable(kernel, left, *other, budget)
                       ? Diagnosis{.nearest = other, .shortens_sums = true}
                       : diagnose(kernel, left, right);
  return step;
}

bool is_about(const CheckedProof& proof, const Expression& query) {
  return std::ranges::any_of(proof.written.formulas, [&](const WrittenFormula& formula) {
    const Expression& side = formula.resolved.expression;
    return side == query || (side.is(Expression::Kind::term) && query.is(Expression::Kind::term) &&
                             instance_of(side.term(), query.term()));
  });
}

}  // namespace

std::string_view name_of(StepVerdict verdict) {
  constexpr std::array names = {"ok", "wrong_reason", "invalid", "unproved"};
  return names.at(static_cast<std::size_t>(verdict));
}

std::string_view name_of(ProofVerdict verdict) {
  constexpr std::array names = {"valid", "invalid", "unproved", "unfinished"};
  return names.at(static_cast<std::size_t>(verdict));
}

ProofVerdict CheckedProof::verdict() const {
  const auto any = [&](StepVerdict wanted) {
    return std::ranges::count(steps, wanted, &CheckedStep::verdict) > 0;
  };
  if (any(StepVerdict::invalid) || any(StepVerdict::wrong_reason)) return ProofVerdict::invalid;
  if (any(StepVerdict::unproved)) return ProofVerdict::unproved;
  const bool is_finished = std::ranges::all_of(goals, [](const Goal& goal) { return goal.missing.empty(); });
  return is_finished ? ProofVerdict::valid : ProofVerdict::unfinished;
}

CheckedProof check_proof(const Graph& graph, WrittenProof written, std::size_t budget) {
  const Kernel kernel(graph);
  CheckedProof proof{std::move(written)};
  Lemmas lemmas;
  std::map<std::size_t, Theorem>
      chains;  // For the last formula of each proved chain, that its start equals it.
  for (std::size_t i = 0; i < proof.written.steps.size(); ++i) {
    const WrittenStep& step = proof.written.steps[i];
    proof.steps.push_back(check_step(kernel, proof.left(i), proof.written.formulas[step.right].resolved,
                                     step.citation, lemmas, budget));
    const auto& found = proof.steps.back().attempt.proof;
    if (!found) continue;
    lemmas.add(found->theorem, i);
    const auto before = chains.extract(step.left);
    const Theorem whole = before ? kernel.transitivity(before.mapped(), found->theorem) : found->theorem;
    if (before) lemmas.add(whole, i);
    chains.emplace(step.right, whole);
  }
  return proof;
}

void set_goals(std::vector<CheckedProof>& proofs, const Graph& graph, const Knowledge& knowledge,
               const std::vector<Expression>& queries) {
  if (queries.empty()) return;
  Progress progress(graph, knowledge);
  for (const CheckedProof& proof : proofs) {
    for (const CheckedStep& step : proof.steps) {
      if (step.attempt.proof) progress.add(step.attempt.proof->theorem);
    }
  }
  for (const Expression& query : queries) {
    const Goal goal{query, progress.missing(query)};
    bool is_set = false;
    for (CheckedProof& proof : proofs) {
      if (!is_about(proof, query) && (is_set || &proof != &proofs.back())) continue;
      proof.goals.push_back(goal);
      is_set = true;
    }
  }
}

}  // namespace docalc
