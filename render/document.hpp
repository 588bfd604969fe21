#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <docalc/render/jobs.hpp>
#include <docalc/render/phrase.hpp>

/// The one document model. A job tells its result to a `Page`, block by block, and so has every format.
namespace docalc {

struct Emphasis;
class Scene;

/// Why a line follows: a rule with its separation, an independence or an assumption, or some laws.
struct Ground {
  std::string citation;
  Phrase claim;                            ///< What it rests on, as mathematics.
  const Separation* separation = nullptr;  ///< If that is the claim.
};

/// start = line = line ..., with a number and grounds for each line.
struct Equalities {
  /// An equation that a line rests on, with its own ground.
  struct Inference {
    Phrase equation;
    Phrase ground;
  };
  struct Line {
    Phrase::Marked gives;  ///< Marked where it is new since the line before.
    std::vector<Ground> grounds;
    std::optional<Ink> verdict;         ///< If its ground is a verdict on it.
    std::vector<Inference> inferences;  ///< A terminal lists them under it.
  };
  Expression start;
  std::vector<Line> lines;
  std::size_t first_number = 1;
};

class Page {
 public:
  enum class Level : std::uint8_t { title, section, minor };

  struct Fact {
    std::string name;  ///< Empty to go on under the name before.
    Phrase words;
    bool is_warning = false;

    static Fact warning(Phrase words) { return {"Warning", std::move(words), true}; }
  };

  /// It has at least one row. A row may be short, and its last cell may then run on under later columns.
  struct Table {
    std::vector<std::vector<Phrase>> rows;
    std::string sides;  ///< 'l' or 'r' for each column. The last goes for all others, and none means left.
    bool has_header = true;
    bool folds_names = false;  ///< A first cell wider than half a terminal gets lines of its own.

    bool is_left(std::size_t column) const {
      return sides.empty() || sides[std::min(column, sides.size() - 1)] == 'l';
    }
    std::size_t columns() const { return std::ranges::max(rows, {}, std::ranges::size).size(); }
    std::span<const Phrase> header() const { return has_header ? rows.front() : std::span<const Phrase>(); }
    std::span<const std::vector<Phrase>> body() const { return std::span(rows).subspan(has_header ? 1 : 0); }
  };

  /// Indents what a terminal shows for as long as it lives.
  class [[nodiscard]] Indent {
   public:
    explicit Indent(Page& page, std::size_t columns = 2) : page_(page), before_(page.indent_) {
      page.indent_ += columns;
    }
    Indent(const Indent&) = delete;
    ~Indent() { page_.indent_ = before_; }

   private:
    Page& page_;
    std::size_t before_;
  };

  Page(const Style& style, const Sink& sink) : style_(style), sink_(sink) {}
  virtual ~Page() = default;

  const Style& style() const { return style_; }
  bool is_brief() const { return style_.detail == Detail::brief; }
  /// False for a terminal.
  virtual bool is_typeset() const = 0;
  /// Whether the reader has nothing else at hand. At a terminal there is the file.
  bool stands_alone() const { return is_typeset() && !style_.beside_graph; }
  virtual bool draws_graphs() const { return false; }
  virtual bool draws_cut_graphs() const { return false; }

  /// Names the graph that the mathematics from here on is about.
  void about(const Graph& graph) { graph_ = graph; }
  const Graph& graph() const { return graph_; }

  /// An empty line on a terminal, unless it would be the first, the last or the second of two.
  virtual void gap() {}
  /// A terminal shows it as a line. The others set it in type of their own, without its inks.
  virtual void heading(Level level, const Phrase& words) = 0;
  virtual void paragraph(const Phrase& words) = 0;
  /// A paragraph that a terminal does not wrap.
  virtual void line(const Phrase& words) { paragraph(words); }
  /// Items that follow each other make a list, which is written as it comes. A terminal gives each an
  /// indented line.
  virtual void item(const Phrase& words) = 0;
  /// An item that a terminal wraps, after a dash.
  virtual void bullet(const Phrase& words) { item(words); }
  /// With Detail::brief, only the warnings.
  virtual void facts(std::span<const Fact> facts) = 0;
  virtual void table(const Table& table) = 0;
  /// Lines as they are, such as an excerpt of a source.
  virtual void verbatim(std::string_view lines) = 0;

  /// The phrase displayed as `math`, and broken to fit. On a terminal it hangs from its lead, such as "= ".
  virtual void formula(const Phrase& formula, std::string_view lead = {}) = 0;
  /// "head { option, option }", with an option to a row. The head is such as "max".
  virtual void choice(const Phrase& head, std::span<const Expression> options,
                      std::string_view lead = {}) = 0;
  /// `last_number` is the greatest that should line up with these. Cut graphs are drawn in the scene, if any.
  virtual void derivation(std::span<const Equalities> chains, std::size_t last_number,
                          const Scene* scene) = 0;

  /// Markdown has the graph as a dagitty block, and a terminal has nothing. The emphasis is in the nodes of
  /// the whole graph, and the caption may be empty.
  virtual void figure(const Scene& /*scene*/, const Emphasis& /*emphasis*/, const Phrase& /*caption*/) {}
  /// Only HTML shows it. The function gives a <figure> element.
  virtual void chart(const std::function<std::string()>& /*draw*/) {}

  virtual void finish() {}

 protected:
  std::size_t indent() const { return indent_; }
  const Sink& sink() const { return sink_; }

 private:
  Style style_;
  const Sink& sink_;
  Graph graph_;
  std::size_t indent_ = 0;
};

/// What a job's `write` does: for JSON it calls `json`, and for text, LaTeX, Markdown and HTML it has `tell`
/// fill a page. Throws InputError for any other format. The title is that of a browser's window.
void narrate(std::string_view title, Format format, const Style& style, const Sink& sink,
             const std::function<void()>& json, const std::function<void(Page&)>& tell);

/// The same for a list of answers about one graph: `json(answer)` for each, or else `tell(page, answer)`.
template <class Answers, class WriteJson, class Tell>
void narrate_each(std::string_view title, const Graph& graph, const Answers& answers, Format format,
                  const Style& style, const Sink& sink, WriteJson json, Tell tell) {
  const auto all_json = [&] { std::ranges::for_each(answers, json); };
  narrate(title, format, style, sink, all_json, [&](Page& page) {
    page.about(graph);
    for (const auto& answer : answers) {
      page.gap();
      tell(page, answer);
    }
  });
}

std::string to_csv(const Graph& graph, const Page::Table& table);
/// In quotes if it must be. An apostrophe keeps a spreadsheet from running the text as a formula.
std::string csv_field(const std::string& text);

}  // namespace docalc
