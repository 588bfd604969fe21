#include <array>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <docalc/analysis/graph/effects.hpp>
#include <docalc/base/text.hpp>
#include <docalc/render/class_answers.hpp>
#include <docalc/render/derive/derive.hpp>
#include <docalc/render/graph/listing.hpp>
#include <docalc/render/graph/tellings.hpp>
#include <docalc/render/json.hpp>

/// The answers of `adjust` and `frontdoor`.
namespace docalc {
namespace {

bool is_adjustment(const SetsAnswer& answer) { return answer.criterion == SetsAnswer::Criterion::adjustment; }

/// Why the tested set fails, or else why there is none.
struct Reason {
  const char* kind;
  Phrase sentences;
  std::optional<Node> node;
  const Path* path;
};

Reason reason_of(const Graph& graph, const SetsAnswer& answer, const AdjustmentFlaw& flaw) {
  using Kind = AdjustmentFlaw::Kind;
  constexpr std::array kinds = {"latent", "mediator", "descendant", "collider", "open_path"};
  Reason reason{
      kinds.at(static_cast<std::size_t>(flaw.kind)), explained(graph, answer.effect, flaw), {}, &flaw.path};
  if (flaw.kind != Kind::open_path) reason.node = flaw.node;
  if (answer.tested) return reason;
  if (flaw.kind == Kind::open_path) {
    reason.sentences += " No node that may be adjusted for blocks it.";
  } else if (answer.effect.included.contains(flaw.node)) {
    reason.sentences = {"Every set must include {}. {}", graph.name(flaw.node), reason.sentences};
  } else if (flaw.kind == Kind::collider && !graph.indicators().contains(flaw.node)) {
    reason.sentences = {
        "No set blocks all biasing paths at once. With every ancestor that may be adjusted for, {} is open.",
        flaw.path};
  }
  return reason;
}

Reason reason_of(const Graph& /*graph*/, const SetsAnswer& answer, const FrontDoorFlaw& flaw) {
  const Path& path = flaw.path;
  if (flaw.kind == FrontDoorFlaw::Kind::confounded_treatment) {
    return {"confounded_treatment",
            {"The back-door path {} from the treatment to the set is open.", path},
            path.nodes.back(),
            &path};
  }
  if (flaw.kind == FrontDoorFlaw::Kind::confounded_outcome) {
    return {"confounded_outcome",
            {"The back-door path {} from the set to the outcome is open given the treatment.", path},
            path.nodes.front(),
            &path};
  }
  Reason reason{"bypassed", {"The causal path {} is not intercepted.", path}, {}, &path};
  if (!answer.tested && path.nodes.size() > 2)
    reason.sentences +=
        " Each node on it is latent, excluded, or confounded with the treatment or the outcome.";
  return reason;
}

Reason reason_of(const Graph& graph, const SetsAnswer& answer) {
  return std::visit([&](const auto& flaw) { return reason_of(graph, answer, flaw); }, *answer.flaw);
}

/// Why the sets are valid, and what they assume.
std::vector<Phrase> notes_of(const Graph& graph, const SetsAnswer& answer) {
  if (answer.flaw) return {};
  std::vector<Phrase> notes;
  if (!is_adjustment(answer)) {
    notes.emplace_back(
        "Such a set intercepts every causal path, no back-door path from the treatment to it is open, and "
        "the treatment blocks every back-door path from it to the outcome.");
  } else if (answer.tested) {
    notes.emplace_back("It blocks every biasing path, and none of the effect.");
  } else {
    const NodeSet included = answer.effect.included - graph.indicators();
    const std::string lead =
        included.empty() ? "Without adjustment" : "With only " + listed(graph.names(included));
    notes.push_back(answer.bias ? Phrase("{}, the path {} is open.", lead, *answer.bias)
                                : Phrase("{}, no biasing path is open.", lead));
  }
  if (answer.optimal) {
    notes.emplace_back(*answer.optimal ? "No other set gives more precise estimates in large samples."
                                       : "With these hidden or excluded variables, another set may give more "
                                         "precise estimates in some distributions.");
  }
  if (const NodeSet& selection = graph.marks().selection; !selection.empty()) {
    notes.push_back({"The sample is selected by {}, so this gives the effect among the selected.",
                     listed(graph.names(selection))});
  }
  return notes;
}

Phrase verdict_of(const SetsAnswer& answer) {
  const char* const set = is_adjustment(answer) ? "adjustment set" : "front-door set";
  if (answer.tested) {
    return {"{} is {} {}.", braced(*answer.tested),
            answer.flaw ? inked(Ink::bad, "not a valid") : inked(Ink::good, "a valid"), set};
  }
  if (answer.flaw) return {"{}.", inked(Ink::bad, {"no {} exists", set})};
  if (answer.only_empty) return {"{}.", inked(Ink::good, "nothing need be adjusted")};
  constexpr auto titles = std::to_array<Pattern<1>>(
      {"{}s", "minimal {}s", "a minimal {}", "the canonical {}", "a smallest {}", "the optimal {}"});
  return {titles.at(static_cast<std::size_t>(answer.choice)), set};
}

void tell_derived(Page& page, const Answer& derived) {
  const Page::Indent indent(page);
  if (derived.status == Status::unknown)
    return page.paragraph("docalc derive cannot tell if another formula exists.");
  if (derived.status == Status::not_identifiable)
    return page.paragraph(
        "No other formula exists either: the effect is not identifiable. docalc derive shows why.");
  page.paragraph("The effect is identifiable all the same, as docalc derive proves:");
  const Page::Indent further(page);
  tell_formula(page, *derived.identification);
}

void tell(Page& page, const SetsAnswer& answer) {
  page.line(
      {"{}{}: {}", strong(answer.query), answer.effect.direct ? ", direct effect" : "", verdict_of(answer)});
  const bool lists = !answer.tested && !answer.flaw && !answer.only_empty;
  if (lists) tell_items(page, answer.sets, braced);
  if (!page.is_brief()) {
    const Page::Indent indent(page, lists ? 0 : 2);
    if (answer.flaw) page.paragraph(reason_of(page.graph(), answer).sentences);
    for (const Phrase& note : notes_of(page.graph(), answer)) page.paragraph(note);
  }
  if (answer.derived) tell_derived(page, *answer.derived);
}

/// All but the sets.
Json head_json(const Graph& graph, const SetsAnswer& answer) {
  Json json;
  json["query"] = to_text(graph, answer.query);
  json["effect"] = answer.effect.direct ? "direct" : "total";
  if (answer.tested) {
    json["set"] = graph.names(*answer.tested);
    json["valid"] = !answer.flaw;
  } else {
    json["status"] = answer.flaw ? "no_set" : answer.only_empty ? "nothing_to_adjust" : "found";
  }
  if (answer.flaw) {
    const auto [kind, sentences, node, path] = reason_of(graph, answer);
    json["reason"] = {{"kind", kind}, {"text", to_text(graph, sentences)}};
    if (node) json["reason"]["node"] = graph.name(*node);
    json["reason"]["path"] = to_json(graph, path->nodes);
  }
  if (answer.derived) {
    json["derive"] = to_json(graph, *answer.derived);
    json["derive"].erase("derivation");
  }
  if (answer.optimal) json["always_optimal"] = *answer.optimal;
  json["selected"] = graph.names(graph.marks().selection);
  Json& notes = json["notes"] = Json::array();
  for (const Phrase& note : notes_of(graph, answer)) notes.push_back(to_text(graph, note));
  return json;
}

void write_json(const SetsResult& result, const Sink& sink) {
  const Graph& graph = result.graph;
  const auto names = [&](const NodeSet& set) { return Json(graph.names(set)); };
  for (const SetsAnswer& answer : result.answers) {
    answer.tested ? sink(json_line(head_json(graph, answer)))
                  : write_items(head_json(graph, answer), "sets", answer.sets, sink, names);
  }
  write_class_json(graph, result.across, sink, [&](const SetsResult& member) {
    const SetsAnswer& answer = member.answers.front();
    Json json = head_json(member.graph, answer);
    if (answer.tested) return json;
    Json& sets = json["sets"] = Json::array();
    json["cut"] = answer.sets.for_each([&](const NodeSet& set) { sets.push_back(names(set)); });
    return json;
  });
}

}  // namespace

void tell_sets(Page& page, const SetsAnswer& answer) { tell(page, answer); }

void write(const SetsResult& result, Format format, const Style& style, const Sink& sink) {
  narrate(
      "Sets", format, style, sink, [&] { write_json(result, sink); },
      [&](Page& page) {
        page.about(result.graph);
        for (const SetsAnswer& answer : result.answers) {
          page.gap();
          tell(page, answer);
        }
        tell_class(page, result.across,
                   [&](const SetsResult& member) { tell(page, member.answers.front()); });
      });
}

}  // namespace docalc
