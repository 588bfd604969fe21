#include <docalc/base/text.hpp>
#include <docalc/proofs/check/sketch.hpp>
#include <docalc/render/check/check.hpp>
#include <docalc/render/json.hpp>
#include <docalc/symbolic/print.hpp>
#include <fmt/format.h>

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
  model["text"] = model_lines(counter.model);
  if (diagnosis.term) json["term"] = to_text(graph, *diagnosis.term);
  if (diagnosis.replaced) json["replaces"] = to_text(graph, *diagnosis.replaced);
  if (diagnosis.blocked) json["open_path"] = to_text(graph, diagnosis.blocked->path);
  if (diagnosis.nearest) json["nearest"] = to_text(graph, *diagnosis.nearest);
}

Json step_json(const CheckedStep& step, const Source& source, bool explain) {
  const Graph& graph = step.graph;
  Json json;
  json["line"] = step.line;
  json["verdict"] = name_of(step.verdict);
  if (step.verdict != StepVerdict::ok) json["at"] = to_json(Place{source, step.span});
  json["left"] = to_text(graph, step.left);
  json["right"] = to_text(graph, step.right);
  if (step.cited.any()) json["cites"] = numbers_of(step.cited);
  if (step.is_proved || step.verdict == StepVerdict::ok) {
    json["by"] = step.by;
    json["rules"] = numbers_of(step.used);
    json["assumes"] = step.assumes;
  }
  if (!step.findings) return json;
  const StepFindings& found = *step.findings;
  if (step.is_proved && explain) json["inferences"] = inferences_of(graph, *found.attempt.proof);
  if (found.figures)
    json["values"] = {{"left", found.figures->left.to_string()}, {"right", found.figures->right.to_string()}};
  if (const auto& counter = found.refutation.counter_model) add_fault(json, graph, *counter, found.diagnosis);
  if (found.missing) json["true_if"] = to_text(graph, *found.missing);
  if (step.verdict != StepVerdict::ok) json["remarks"] = Json::array();
  for (const Phrase& remark : step_remarks(step)) json["remarks"].push_back(to_text(graph, remark));
  return json;
}

Json goal_json(const Goal& goal) {
  Json json{{"query", to_text(goal.graph, goal.query)},
            {"finished", goal.missing.empty()},
            {"remaining", Json::array()}};
  for (const Expression& term : goal.missing) json["remaining"].push_back(to_text(goal.graph, term));
  if (const auto& hint = goal.hint) {
    json["hint"] = {{"by", name_of(hint->by)},
                    {"left", to_text(goal.graph, hint->theorem.left())},
                    {"right", to_text(goal.graph, hint->gives())}};
  }
  if (goal.is_met_in_reverse) json["finished_in_reverse"] = true;
  return json;
}

/// On one line, and cut short.
std::string unread_text(const CheckedProof& proof, const Unread& unread) {
  constexpr std::size_t longest = 200;
  const std::string_view whole = proof.document->readable(unread.span);
  const std::string_view start = whole.substr(0, longest);
  std::string text = printable(trimmed(start.substr(0, valid_utf8_prefix(start))));
  const auto repeated = std::ranges::unique(text, [](char a, char b) { return a == ' ' && b == ' '; });
  text.erase(repeated.begin(), repeated.end());
  return whole.size() > longest ? text + "..." : text;
}

void write_proof(const CheckedProof& proof, bool explain, const Sink& sink) {
  const Source& source = proof.document->source();
  JsonList list({{"file", source.name()}, {"verdict", name_of(proof.verdict())}}, "steps", sink);
  for (const CheckedStep& step : proof.steps) list.add(step_json(step, source, explain));
  list.start("not_read");
  for (const Unread& unread : proof.not_read) {
    list.add({{"line", unread.line},
              {"text", unread_text(proof, unread)},
              {"cause", unread.cause},
              {"help", unread.help},
              {"at", to_json(Place{source, unread.fault})}});
  }
  list.start("notes");
  for (const Note& note : proof.notes) list.add({{"line", note.line}, {"text", note.text}});
  list.start("queries");
  for (const Goal& goal : proof.goals) list.add(goal_json(goal));
  list.finish({{"skipped", proof.skipped}, {"assumes", proof.assumes}, {"never_needed", proof.never_needed}});
}

}  // namespace

void write_json(const CheckBatch& batch, const Sink& sink) {
  for (const auto& [file, result, error] : batch.entries) {
    if (result) {
      for (const CheckedProof& proof : result->proofs) write_proof(proof, result->explain, sink);
    } else if (batch.entries.size() > 1) {
      sink(json_line({{"file", file}, {"verdict", "unreadable"}, {"error", error->what()}}));
    }
  }
}

}  // namespace docalc
