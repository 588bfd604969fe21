#include <docalc/proofs/check/sketch.hpp>
#include <docalc/render/answer_json.hpp>
#include <docalc/render/answer_text.hpp>
#include <docalc/render/check/json.hpp>
#include <docalc/render/check/remarks.hpp>
#include <docalc/render/model_json.hpp>
#include <docalc/symbolic/print.hpp>

namespace docalc {
namespace {

Json numbers_of(RuleSet rules) {
  Json numbers = Json::array();
  for (std::size_t rule = 1; rule < rules.size(); ++rule) {
    if (rules[rule]) numbers.push_back(rule);
  }
  return numbers;
}

Json inferences_of(const Graph& graph, const Elaboration& proof) {
  Json list = Json::array();
  for (const Step& inference : proof.inferences) {
    Json& entry = list.emplace_back();
    entry["by"] = name_of(inference.by);
    entry["left"] = to_text(graph, inference.theorem.left());
    entry["right"] = to_text(graph, inference.gives());
    if (const auto separation = separation_of(Kernel(graph), inference))
      entry["separation"] = to_json(graph, *separation);
    if (!inference.lemmas.empty()) entry["step"] = inference.lemmas.front() + 1;
  }
  return list;
}

void add_fault(Json& json, const Graph& graph, const CounterModel& counter, const Diagnosis& diagnosis) {
  Json& model = json["counter_model"];
  model["model"] = to_json(completed(counter.model, graph));
  model["at"] = to_json(counter.model, graph, counter.at);
  model["left"] = counter.left.to_string();
  model["right"] = counter.right.to_string();
  if (diagnosis.term) json["term"] = to_text(graph, *diagnosis.term);
  if (diagnosis.replaced) json["replaces"] = to_text(graph, *diagnosis.replaced);
  if (diagnosis.blocked) json["open_path"] = to_text(graph, diagnosis.blocked->path);
  if (diagnosis.nearest) json["nearest"] = to_text(graph, *diagnosis.nearest);
}

Json step_json(const Graph& graph, const CheckedProof& proof, std::size_t index, bool explain) {
  const CheckedStep& step = proof.steps[index];
  const WrittenStep& written = proof.written.steps[index];
  Json json;
  json["line"] = written.line;
  json["verdict"] = name_of(step.verdict);
  json["left"] = to_text(graph, proof.left(index));
  json["right"] = to_text(graph, proof.right(index));
  if (written.citation.rules.any()) json["cites"] = numbers_of(written.citation.rules);
  if (const auto& found = step.attempt.proof) {
    json["by"] = found->by();
    json["rules"] = numbers_of(found->rules());
    if (explain) json["inferences"] = inferences_of(graph, *found);
  }
  if (const auto& counter = step.refutation.counter_model) add_fault(json, graph, *counter, step.diagnosis);
  if (step.verdict != StepVerdict::ok) json["remarks"] = step_remarks(Phrasing::plain(graph), proof, index);
  return json;
}

}  // namespace

std::string to_json_line(const Graph& graph, const CheckedProof& proof, bool explain) {
  Json json;
  json["file"] = proof.written.place.source.name();
  json["verdict"] = name_of(proof.verdict());
  for (std::size_t i = 0; i < proof.steps.size(); ++i)
    json["steps"].push_back(step_json(graph, proof, i, explain));
  json["queries"] = Json::array();
  for (const auto& [query, missing] : proof.goals) {
    Json& entry = json["queries"].emplace_back();
    entry["query"] = to_text(graph, query);
    entry["finished"] = missing.empty();
    entry["remaining"] = Json::array();
    for (const Expression& term : missing) entry["remaining"].push_back(to_text(graph, term));
  }
  return json_line(json);
}

std::string unreadable_json_line(const std::string& file, const Error& error) {
  return json_line({{"file", file}, {"verdict", "unreadable"}, {"error", error.what()}});
}

}  // namespace docalc
