#include <docalc/analysis/exercise.hpp>
#include <docalc/base/spelling.hpp>
#include <docalc/base/text.hpp>
#include <docalc/parser/resolve.hpp>
#include <docalc/symbolic/print.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace docalc {
namespace {

Marking::Verdict right_if(bool is_right) {
  return is_right ? Marking::Verdict::right : Marking::Verdict::wrong;
}

/// A formula is checked as one step from the query.
Marking marked_by_the_checker(const Exercise& exercise, const Source& answer) {
  const Problem& problem = exercise.problem;
  const std::string query = to_text(problem.graph(), problem.queries.front().expression);
  Marking mark{Marking::Verdict::undecided};
  std::string proof(answer.text());
  try {
    proof = fmt::format("{} = {}", query,
                        to_text(problem.graph(), read_expression({answer, answer.all()}, problem.graph())));
  } catch (const InputError&) {
    if (proof.find('=') == std::string::npos) throw;
    if (trimmed(proof).starts_with('=')) proof.insert(proof.find('='), query + ' ');
    mark.is_derivation = true;
  }
  const CheckResult& checked = mark.checked.emplace(check(problem, {.proof = Source(answer.name(), proof)}));
  const ProofVerdict verdict = checked.proofs.front().verdict();
  // Where no formula exists, one that is neither proved nor refuted is wrong all the same.
  if (!is_open(verdict) || (verdict == ProofVerdict::unproved && !exercise.is_affirmed))
    mark.verdict = right_if(verdict == ProofVerdict::valid);
  return mark;
}

}  // namespace

Strings Exercise::choices() const {
  if (form() == Form::yes_or_no) return {"yes", "no"};
  return {form() == Form::set ? "none" : "not identifiable"};
}

std::string Exercise::answer() const {
  if (!is_affirmed) return choices().back();
  if (form() == Form::yes_or_no) return choices().front();
  const Graph& graph = problem.graph();
  if (form() == Form::set)
    return fmt::format("{{{}}}", fmt::join(graph.names(Adjustment(graph, effect).smallest().value()), ", "));
  const Answer found = (derived ? *derived : derive(problem)).answers.front();
  return to_text(graph, found.identification.value().written_out().right());
}

Marking marked(const Exercise& exercise, const std::string& answer) {
  const Source source("answer", answer);
  const Strings choices = exercise.choices();
  std::string words = loose_form(source.text());
  if (words == "unidentifiable" || words == "notidentified") words = "notidentifiable";
  if (words == loose_form(choices.back())) return {right_if(!exercise.is_affirmed)};
  if (trimmed(source.text()).empty()) throw InputError("the answer is empty");
  if (exercise.form() == Exercise::Form::formula) return marked_by_the_checker(exercise, source);
  if (exercise.form() == Exercise::Form::yes_or_no) {
    if (words != choices.front()) throw InputError({source, source.all()}, "the answer is yes or no");
    return {right_if(exercise.is_affirmed)};
  }
  try {
    AdjustOptions options;
    options.check = answer;
    SetsAnswer tested = adjust(exercise.problem, options).answers.front();
    return {right_if(!tested.flaw), std::move(tested)};
  } catch (const InputError& error) {
    throw InputError({source, source.all()}, error.cause(), "The answer is a set such as {A, B}, or none.");
  }
}

}  // namespace docalc
