#include <set>

#include <docalc/base/error.hpp>
#include <docalc/base/text.hpp>
#include <docalc/render/graph/editor.hpp>
#include <docalc/render/graph_text.hpp>
#include <docalc/render/style.hpp>
#include <docalc/symbolic/print.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

/// Two graphs are compared by the lines that `to_dagitty` writes for them.
namespace docalc {
namespace {

struct GraphFacts {
  std::map<std::string, std::string> nodes;  ///< The line of each, by its name.
  std::set<std::string> described;           ///< The names of those that have attributes.
  std::vector<std::string> edges;

  explicit GraphFacts(const Diagram& diagram) {
    const std::string text = to_dagitty(diagram);
    const std::vector<std::string_view> lines = lines_in(text);
    for (std::size_t i = 0; i + 2 < lines.size(); ++i) {
      const std::string_view line = trimmed(lines[i + 1]);
      if (i >= diagram.graph.size()) {
        edges.emplace_back(line);
        continue;
      }
      nodes[diagram.graph.names()[i]] = line;
      if (line.ends_with(']')) described.insert(diagram.graph.names()[i]);
    }
  }

  bool operator==(const GraphFacts&) const = default;
};

std::vector<std::string> remarks_in(const Place& place) {
  std::vector<std::string> remarks;
  for (const Lexeme& lexeme : lexemes_in(place)) {
    if (lexeme.kind == Lexeme::Kind::remark) remarks.push_back(lexeme.text);
  }
  return remarks;
}

/// Rewrites the statements of a dag block a line at a time. Throws InputError for a line that is no whole.
class BlockRewriter {
 public:
  BlockRewriter(const Diagram& before, const Diagram& after)
      : graph_(before.graph),
        recorded_(before.recording.variables()),
        before_(before),
        after_(after),
        wanted_edges_(after_.edges.begin(), after_.edges.end()) {}

  std::string rewritten(std::string_view statements) {
    std::string inside(statements);
    if (inside.find('\n') == std::string::npos && !trimmed(inside).empty())
      inside = fmt::format("\n  {}", trimmed(inside));
    inside.erase(inside.find_last_not_of(" \t\n") + 1);
    for (const std::string_view line : lines_in(inside)) take(line);
    if (lines_.empty()) lines_.emplace_back();
    add_the_rest();
    return fmt::format("{}\n", fmt::join(lines_, "\n"));
  }

 private:
  /// What the line says by itself. An indicator needs its variables beside it.
  GraphFacts facts_of(std::string_view line) const {
    std::string others;
    const bool indicates = line.find("missing") != std::string_view::npos;
    for (const Node node : indicates ? recorded_ : NodeSet()) others += in_quotes(graph_.name(node)) + '\n';
    return GraphFacts(diagram_in({"", fmt::format("pdag {{\n{}{}\n}}", others, line)}));
  }

  void take(std::string_view line) {
    GraphFacts own = facts_of(line);
    // A node's first attributes go on the line that has only its name.
    if (const auto alone = own.nodes.begin();
        own.nodes.size() == 1 && !before_.described.contains(alone->first))
      own.described.insert(alone->first);
    const auto is_kept = [&](const auto& node) {
      const auto wanted = after_.nodes.find(node.first);
      return wanted != after_.nodes.end() &&
             (!own.described.contains(node.first) || wanted->second == before_.nodes.at(node.first));
    };
    const auto is_wanted = [&](const std::string& edge) { return wanted_edges_.contains(edge); };
    if (!own.nodes.empty()) indent_ = line.substr(0, line.find_first_not_of(" \t"));
    if (indent_.empty() && lines_.empty()) indent_ = "  ";
    if (std::ranges::all_of(own.nodes, is_kept) && std::ranges::all_of(own.edges, is_wanted)) {
      lines_.emplace_back(line);
      said_edges_.insert(own.edges.begin(), own.edges.end());
    } else {
      if (lines_.empty()) lines_.emplace_back();
      const std::size_t count = lines_.size();
      for (const std::string& edge : own.edges) {
        if (is_wanted(edge) && said_edges_.insert(edge).second) lines_.push_back(indent_ + edge);
      }
      for (const std::string& name : own.described) {
        if (after_.described.contains(name) && described_anew_.insert(name).second)
          lines_.push_back(indent_ + after_.nodes.at(name));
      }
      const Source alone("", std::string(line));
      for (const std::string& remark : remarks_in({alone, alone.all()}))
        lines_.size() > count ? lines_.back() += "  " + remark : lines_.emplace_back(indent_ + remark);
    }
    if (!own.edges.empty()) after_edges_ = lines_.size();
  }

  /// New edges follow the old ones, and the lines about nodes come last.
  void add_the_rest() {
    for (const std::string& edge : after_.edges) {
      if (!said_edges_.contains(edge))
        lines_.insert(lines_.begin() + static_cast<std::ptrdiff_t>(after_edges_++), indent_ + edge);
    }
    const GraphFacts so_far = facts_of(fmt::to_string(fmt::join(lines_, "\n")));
    for (const auto& [name, line] : after_.nodes) {
      const auto said = so_far.nodes.find(name);
      if (said == so_far.nodes.end() || said->second != line) lines_.push_back(indent_ + line);
    }
  }

  Graph graph_;
  NodeSet recorded_;
  GraphFacts before_;
  GraphFacts after_;
  std::set<std::string> wanted_edges_;
  std::set<std::string> said_edges_;
  std::set<std::string> described_anew_;
  std::vector<std::string> lines_;  ///< The first is the rest of the line that opens the block.
  std::size_t after_edges_ = 1;
  std::string indent_ = "  ";
};

}  // namespace

std::string with_graph(const Source& source, const Diagram& diagram) {
  const QueryFile file = parse_query_file(source);
  const auto in_place_of = [&](Span span, const std::string& text) {
    return std::string(source.text({0, span.begin})).append(text).append(source.text().substr(span.end));
  };
  const auto as_block = [&](const std::string& statements) {
    const Span old = file.graph_text;
    const bool ends_line = source.text().substr(old.end).starts_with('\n');
    return in_place_of(old, fmt::format("{} {{{}}}{}", diagram.undirected.empty() ? "dag" : "pdag",
                                        statements, ends_line ? "" : "\n"));
  };
  const GraphFacts wanted(diagram);
  if (std::optional<Span> inside = file.graph_statements) {
    const std::vector<Lexeme> head = lexemes_in({source, {file.graph_text.begin, inside->begin}});
    const auto brace = std::ranges::find(head, "{", &Lexeme::text);
    const bool has_braces = brace != head.end();
    if (has_braces) inside->begin = brace->span.end;
    try {
      const Diagram before = file.graph.value().build(Undirected::allowed);
      if (has_braces && GraphFacts(before) == wanted) return std::string(source.text());
      const std::string_view typed = source.text(*inside);
      const std::string statements =
          BlockRewriter(before, diagram)
              .rewritten(has_braces ? typed : fmt::format("\n  {}", fmt::join(lines_in(typed), "\n  ")));
      std::string text = has_braces ? in_place_of(*inside, statements) : as_block(statements);
      if (GraphFacts(diagram_in({"", text})) == wanted) return text;
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): all lines are then written anew.
    }
  }
  std::string remarks;
  for (const std::string& remark : remarks_in({source, file.graph_text})) remarks += "\n  " + remark;
  std::string text = as_block(BlockRewriter(Diagram(), diagram).rewritten("").insert(0, remarks));
  if (GraphFacts(diagram_in({"", text})) != wanted)
    throw InputError("this graph would not be read back as it is", "Use plainer names.");
  return text;
}

}  // namespace docalc
