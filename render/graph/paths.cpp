#include <string>
#include <vector>

#include <docalc/analysis/graph/effects.hpp>
#include <docalc/analysis/graph/structure.hpp>
#include <docalc/render/graph/listing.hpp>
#include <docalc/render/graph/tellings.hpp>
#include <docalc/symbolic/print.hpp>
#include <fmt/format.h>

/// The answers that speak of paths: `paths`, `separated`, `instruments`, `relatives` and `blanket`.
namespace docalc {
namespace {

const char* name_of(PathKind kind) {
  return kind == PathKind::causal ? "causal" : kind == PathKind::back_door ? "back-door" : "non-causal";
}

/// "open", or "blocked by" its nodes.
Phrase state_of(const JudgedPath& path) {
  const auto colliders = [](const std::vector<Node>& nodes) {
    return Phrase("the collider{} {}", nodes.size() == 1 ? "" : "s", in_words(NodeSet::of(nodes)));
  };
  if (path.open()) {
    Phrase open = inked(path.kind == PathKind::causal ? Ink::good : Ink::bad, "open");
    if (path.opened_colliders.empty()) return open;
    return {"{}, as conditioning opens {}", open, colliders(path.opened_colliders)};
  }
  std::vector<Phrase> blockers;
  if (!path.given.empty()) blockers.push_back(in_words(NodeSet::of(path.given)));
  if (!path.closed_colliders.empty()) blockers.push_back(colliders(path.closed_colliders));
  return inked(Ink::faint, {"blocked by {}", in_words(std::move(blockers))});
}

Json path_json(const Graph& graph, const JudgedPath& path) {
  Json json;
  json["path"] = to_json(graph, path.path.nodes);
  json["text"] = to_text(graph, path.path);
  const auto& [nodes, strides] = path.path;
  for (std::size_t i = 0; i < strides.size(); ++i) {
    const bool is_hidden = strides[i] == Stride::bidirected;
    Edge edge{nodes[i], nodes[i + 1]};
    if (is_hidden ? edge.to < edge.from : strides[i] == Stride::backward) std::swap(edge.from, edge.to);
    json["edges"].push_back(to_json(graph, edge, is_hidden ? Link::bidirected : Link::directed));
  }
  json["kind"] = name_of(path.kind);
  json["open"] = path.open();
  json["blocked_by_given"] = to_json(graph, path.given);
  json["blocked_by_colliders"] = to_json(graph, path.closed_colliders);
  json["opened_colliders"] = to_json(graph, path.opened_colliders);
  return json;
}

void tell(Page& page, const PathsAnswer& answer) {
  const auto& [from, to, given, cut] = answer.between;
  Phrase title("Paths from {} to {}", in_words(from), in_words(to));
  if (!given.empty()) title += {", given {}", in_words(given)};
  page.heading(Page::Level::section, title);
  const std::size_t count = tell_items(page, answer.paths, [&](const JudgedPath& path) -> Phrase {
    if (page.is_typeset()) return {"The {} path {} is {}.", name_of(path.kind), path.path, state_of(path)};
    return {"{}{}   {}", fmt::format("{:<12}", name_of(path.kind)), path.path, state_of(path)};
  });
  if (count == 0) page.item("There is none.");
}

void write_json(const Graph& graph, const PathsAnswer& answer, const Sink& sink) {
  Json json;
  json["from"] = graph.names(answer.between.a);
  json["to"] = graph.names(answer.between.b);
  json["given"] = graph.names(answer.between.given);
  write_items(json, "paths", answer.paths, sink,
              [&](const JudgedPath& path) { return path_json(graph, path); });
}

void tell(Page& page, const SeparatedResult& result) {
  page.line({"{} {}.", strong(result.claim),
             result.open_path ? inked(Ink::bad, "does not hold") : inked(Ink::good, "holds")});
  bool any = false;
  const auto show = [&](const JudgedPath& path) {
    page.item({"The path {} is {}.", path.path, state_of(path)});
    any = true;
  };
  if (result.open_path) show(*result.open_path);
  if (result.blocked_paths.for_each(show)) page.item("All other paths are blocked too.");
  if (!any) page.item("No path joins the two sides.");
  if (any && result.one_member)
    page.item("These arrows are those of one member of the class. All give this answer.");
}

void write_json(const Graph& graph, const SeparatedResult& result, const Sink& sink) {
  Json json;
  json["claim"] = to_text(graph, result.claim);
  json["separated"] = !result.open_path;
  if (!result.open_path) {
    return write_items(json, "blocked_paths", result.blocked_paths, sink,
                       [&](const JudgedPath& path) { return path_json(graph, path); });
  }
  json["open_path"] = to_json(graph, result.open_path->path.nodes);
  json["open_path_text"] = to_text(graph, result.open_path->path);
  json["opened_colliders"] = to_json(graph, result.open_path->opened_colliders);
  sink(json_line(json));
}

void tell(Page& page, const InstrumentsAnswer& answer) {
  page.line({"{}: instruments", strong(answer.query)});
  const std::size_t count = tell_items(page, answer.instruments, [&](const FoundInstrument& found) {
    const auto& [node, given] = found.instrument;
    return Phrase("{}{}{}{}", NodeSet{node}, given.empty() ? Phrase() : Phrase(" given {}", braced(given)),
                  page.is_typeset() ? ", " : "   ", inked(Ink::faint, {"by the open path {}", found.path}));
  });
  if (count == 0) {
    return page.paragraph(
        "There is none: whatever may be given, no allowed node that the treatment leaves alone is connected "
        "to it and reaches the outcome only through it.");
  }
  page.paragraph(
      "Each reaches the outcome only through the treatment. To identify the effect it takes a further "
      "assumption, such as linearity or monotonicity.");
  if (!answer.other_sets) return;
  page.paragraph(
      with_options("Each is shown with one set to condition on. Other sets may do too, and may make "
                   "instruments of other nodes; `include` and `exclude` try them."));
}

void write_json(const Graph& graph, const InstrumentsAnswer& answer, const Sink& sink) {
  const Json head{{"query", to_text(graph, answer.query)}, {"other_sets", answer.other_sets}};
  write_items(head, "instruments", answer.instruments, sink, [&](const FoundInstrument& found) {
    Json json;
    json["instrument"] = graph.name(found.instrument.node);
    json["given"] = graph.names(found.instrument.given);
    json["path"] = to_json(graph, found.path.nodes);
    return json;
  });
}

void tell(Page& page, const RelativesResult& result) {
  page.line(strong(in_words(result.nodes)));
  for (const auto& [kind, nodes] : result.relatives) page.item({"{}: {}", kind, braced(nodes)});
}

void write_json(const Graph& graph, const RelativesResult& result, const Sink& sink) {
  Json json;
  json["nodes"] = graph.names(result.nodes);
  for (const auto& [kind, nodes] : result.relatives) json[kind] = graph.names(nodes);
  sink(json_line(json));
}

template <class Answer>
void write_each(std::string_view title, const Graph& graph, std::span<const Answer> answers, Format format,
                const Style& style, const Sink& sink) {
  narrate_each(
      title, graph, answers, format, style, sink,
      [&](const Answer& answer) { write_json(graph, answer, sink); },
      [](Page& page, const Answer& answer) { tell(page, answer); });
}

}  // namespace

void tell_separation(Page& page, const SeparatedResult& result) { tell(page, result); }

void write(const PathsResult& result, Format format, const Style& style, const Sink& sink) {
  write_each("Paths", result.graph, std::span(result.answers), format, style, sink);
}

void write(const SeparatedResult& result, Format format, const Style& style, const Sink& sink) {
  write_each("Separation", result.graph, std::span(&result, 1), format, style, sink);
}

void write(const InstrumentsResult& result, Format format, const Style& style, const Sink& sink) {
  write_each("Instruments", result.graph, std::span(result.answers), format, style, sink);
}

void write(const RelativesResult& result, Format format, const Style& style, const Sink& sink) {
  write_each("Relatives", result.graph, std::span(&result, 1), format, style, sink);
}

}  // namespace docalc
