// The jobs behind an editor that shows a file's text beside its picture.
#include <array>

#include <docalc/api/job.hpp>
#include <docalc/base/text.hpp>
#include <docalc/render/derive/derive.hpp>
#include <docalc/render/graph/editor.hpp>
#include <docalc/render/picture/draw.hpp>

namespace docalc {
namespace {

// In the order of their enums.
constexpr std::array role_words = {"exposure", "outcome", "adjusted", "latent", "transport", "selected"};
constexpr std::array change_words = {"add",    "remove", "rename", "move",   "mark",
                                     "unmark", "link",   "unlink", "arrange"};

/// These results are for programs, so a document only quotes them.
void write_as_it_is(const std::string& text, const Json& json, Format format, const Style& style,
                    const Sink& sink) {
  if (format == Format::text) return sink(text);
  narrate(
      "Graph", format, style, sink, [&] { sink(json_line(json)); }, [&](Page& page) { page.verbatim(text); });
}

struct OutlineResult {
  Diagram diagram;
  Json about;  ///< What the other statements say.

  static Outcome outcome() { return Outcome::answered; }
};

Json outline_of_node(const Layout& layout, Node node) {
  const Diagram& diagram = layout.diagram;
  const Bubble& bubble = layout.bubbles[node];
  Json roles = Json::array();
  for (std::size_t role = 0; role < role_words.size(); ++role) {
    if (nodes_with(diagram, static_cast<Role>(role)).contains(node)) roles.push_back(role_words.at(role));
  }
  if (diagram.recording.indicators().contains(node)) roles.push_back("indicator");
  if (diagram.recording.variables().contains(node)) roles.push_back("partly_recorded");
  Json json{{"name", diagram.graph.name(node)},
            {"label", bubble.label},
            {"roles", roles},
            {"at", {bubble.centre.x, bubble.centre.y}},
            {"width", bubble.width}};
  if (const auto given = diagram.positions.find(node); given != diagram.positions.end())
    json["pos"] = {given->second.x, given->second.y};
  return json;
}

void write(const OutlineResult& result, Format format, const Style& style, const Sink& sink) {
  const Graph& graph = result.diagram.graph;
  const Layout layout = graph.size() == 0 ? Layout() : lay_out(result.diagram, mathml_markup());
  Json json{{"size", {layout.size.x, layout.size.y}}, {"nodes", Json::array()}, {"edges", Json::array()}};
  for (const Node node : graph.nodes()) json["nodes"].push_back(outline_of_node(layout, node));
  for (const Curve& curve : layout.curves) {
    Json& edge = json["edges"].emplace_back(to_json(graph, curve.edge, curve.link));
    edge["control"] = {curve.control.x, curve.control.y};
  }
  json.update(result.about);
  write_as_it_is(json_line(json), json, format, style, sink);
}

OutlineResult outline(const ProblemFile& file) {
  Problem problem;
  std::optional<std::string> fault;
  try {
    problem = load_problem(file.source, {.undirected = Undirected::allowed});
  } catch (const InputError& error) {
    problem.diagram = diagram_in(file.source);
    fault = error.cause();
  }
  if (problem.queries_stated) {
    const Emphasis roles = roles_in(problem.queries.front().expression);
    problem.diagram.exposures = roles.orange - roles.blue;
    problem.diagram.outcomes = roles.blue;
  }
  Json about{{"files", Json::array()},
             {"has_query", !problem.queries.empty()},
             {"has_model", problem.model != nullptr},
             {"has_proof", !problem.proofs.empty()}};
  for (const std::optional<std::string>& name : problem.data_files) {
    if (name) about["files"].push_back(*name);
  }
  if (fault) about["fault"] = *fault;
  return {std::move(problem.diagram), std::move(about)};
}

struct EditOptions {
  // clang-format off
  std::string changes = option(&changes, {"changes", "CHANGES", "A list of changes, in JSON", {}, true});
  // clang-format on
};

struct EditResult {
  std::string text;
  Strings added;

  static Outcome outcome() { return Outcome::answered; }
};

void write(const EditResult& result, Format format, const Style& style, const Sink& sink) {
  write_as_it_is(result.text, {{"text", result.text}, {"added", result.added}}, format, style, sink);
}

/// Takes each key out of the object as it reads it, so that one which means nothing is left over.
Change change_of(Json json, const Graph& graph) {
  using Kind = Change::Kind;
  const auto taken = [&](const char* key) {
    Json value = json.at(key);
    json.erase(key);
    return value;
  };
  const auto name = [&](const char* key) { return composed(taken(key).get<std::string>()); };
  const auto index = [&](const char* key, const auto& words) {
    const std::string word = name(key);
    const auto found = std::ranges::find(words, word);
    if (found != words.end()) return found - words.begin();
    throw InputError(fmt::format("a change has {} for its \"{}\"", in_quotes(printable(word)), key),
                     fmt::format("The choices are {}.", listed({words.begin(), words.end()})));
  };
  Change change{static_cast<Kind>(index("do", change_words))};
  if (change.kind == Kind::link || change.kind == Kind::unlink) {
    change.node = name("from");
    change.link = static_cast<Link>(index("link", link_signs));
    change.other = name("to");
  } else if (change.kind != Kind::arrange) {
    change.node = change.kind == Kind::add && !json.contains("node") ? free_name(graph) : name("node");
  }
  if (change.kind == Kind::rename) change.other = name("to");
  if (change.kind == Kind::mark || change.kind == Kind::unmark)
    change.role = static_cast<Role>(index("role", role_words));
  if (change.kind == Kind::move) {
    const auto point = taken("to").get<std::vector<double>>();
    if (point.size() != 2) throw InputError("a node moves to two numbers");
    change.position = {point[0], point[1]};
  }
  if (!json.empty()) throw InputError("a change has no use for " + in_quotes(printable(json.begin().key())));
  return change;
}

EditResult edit(const ProblemFile& file, const EditOptions& options) try {
  constexpr int deepest = 3;
  const auto is_shallow = [](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) {
    return depth <= deepest ? true : throw InputError("the changes are nested too deeply");
  };
  Editor editor(file.source);
  EditResult result;
  for (const Json& json : Json::parse(options.changes, is_shallow).get<std::vector<Json>>()) {
    const Change change = change_of(json, editor.graph());
    editor.apply(change);
    if (change.kind == Change::Kind::add) result.added.push_back(change.node);
  }
  result.text = editor.text();
  return result;
} catch (const Json::exception& error) {
  const std::string_view cause = error.what();
  throw InputError(
      fmt::format("the changes cannot be read: {}", printable(cause.substr(cause.find(']') + 2))),
      R"(They look like [{"do": "link", "from": "X", "link": "->", "to": "Y"}].)");
}

}  // namespace

std::vector<Job> editing_jobs() {
  const Job::Names about_queries = {"model", "query", "latent"};
  return {{.name = "graph outline",
           .summary = "Give each node's roles and place in a picture, for an editor",
           .examples = {"study.dagitty"},
           .work = outline,
           .leading = {"graph"},
           .without = about_queries,
           .formats = {Format::json}},
          {.name = "graph edit",
           .summary = "Change a file's graph, and keep its remarks and other statements",
           .examples = {R"(smoking.causal '[{"do": "rename", "node": "Tar", "to": "Deposits"}]')"},
           .work = edit,
           .leading = {"graph", "changes"},
           .without = about_queries,
           .formats = {Format::text, Format::json}}};
}

}  // namespace docalc
