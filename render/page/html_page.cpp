#include <docalc/render/html.hpp>
#include <docalc/render/json.hpp>
#include <docalc/render/page/pages.hpp>
#include <docalc/render/picture/draw.hpp>
#include <fmt/format.h>

namespace docalc {
namespace {

/// Each rule starts with .docalc, so that the page around a fragment is left alone.
constexpr std::string_view css = R"(
.docalc { font: 17px/1.5 "Latin Modern Roman", "STIX Two Text", Cambria, Georgia, serif; }
.docalc math { font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", math; }
.docalc .name { font-family: "Latin Modern Roman", "STIX Two Text", Cambria, Georgia, serif; font-style: italic; padding-right: .08em; }
.docalc h1, .docalc h2, .docalc h3 { font-size: 1em; margin: 1.4em 0 .4em; }
.docalc h1 { font-size: 1.3em; border-bottom: 1px solid #8886; }
.docalc h2 { font-size: 1.15em; margin-top: 2em; }
.docalc figure { margin: 1em 0; text-align: center; }
.docalc figcaption { font-size: .9em; opacity: .8; }
.docalc svg { max-width: 100%; height: auto; }
.docalc pre { font-size: .8em; overflow-x: auto; }
.docalc table.figures { margin: 1.5em auto; border-collapse: collapse; font-variant-numeric: tabular-nums; }
.docalc table.figures th { border-bottom: 1px solid #8886; }
.docalc table.figures tr > * { padding: .1em .7em; text-align: right; vertical-align: top; }
.docalc table.figures .left { text-align: left; }
.docalc mtd { padding: 0; } .docalc .cases > * > mtd { padding: .2em; text-align: left; text-align: -webkit-left; }
.docalc .words { white-space: pre; }
.docalc .changed { color: teal; }
.docalc table.facts th { text-align: left; vertical-align: top; padding-right: 1em; white-space: nowrap; }
.docalc .display { margin: .4em 0 1em; overflow-x: auto; }
.docalc .row { display: flex; flex-wrap: wrap; align-items: baseline; column-gap: 1.5em; position: relative; padding: .3em .6em .3em 2.8em; border-radius: 4px; }
.docalc .number { width: 2em; margin: 0 -.7em 0 -2.8em; text-align: right; opacity: .55; }
.docalc .formula > div + div { padding: .25em 0 0 2em; }
.docalc .reason { margin-left: auto; font-size: .92em; text-align: right; opacity: .75; }
.docalc summary { cursor: pointer; }
.docalc summary::-webkit-details-marker { display: none; }
.docalc summary .reason > div:last-child::after { content: " ▸"; }
.docalc details[open] .reason > div:last-child::after { content: " ▾"; }
.docalc summary:hover, .docalc details[open] { background: #8881; border-radius: 4px; }
.docalc .cut { display: flex; flex-wrap: wrap; align-items: center; justify-content: center; gap: .5em 2em; padding: .4em 1em 1em; font-size: .9em; }
.docalc .cut svg { padding: .6em; border-radius: 4px; box-sizing: border-box; }
.docalc .cut p { flex: 1 1 16em; max-width: 26em; margin: 0; }
.docalc .set { padding: 0 .35em; border-radius: .7em; color: #111; }
.docalc .set.a { background: #cfe3f7; } .docalc .set.b { background: #ffe0b8; } .docalc .set.given { background: #d9d9d9; }
)";

constexpr std::string_view page_head = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{}</title>
<style>
body {{ max-width: 54em; margin: 2em auto; padding: 0 1em; color: #1a1a1a; background: #fff; }}{}</style>
</head>
<body class="docalc">
)";
/// The classes keep a notebook's MathJax from reading a $ in a name as the start of a formula.
constexpr std::string_view fragment_head =
    "<div class=\"docalc tex2jax_ignore mathjax_ignore\">\n<style>{}</style>\n";

class HtmlPage : public TypesetPage {
 public:
  HtmlPage(std::string_view title, const Style& style, const Sink& sink)
      : TypesetPage({mathml_markup(),
                     html_text,
                     {"<strong>", "</strong>"},
                     {"<ul>\n", "</ul>\n"},
                     {"<li>", "</li>\n"}},
                    static_cast<double>(style.ems), style, sink) {
    sink(style.fragment ? fmt::format(fragment_head, css) : fmt::format(page_head, html_text(title), css));
  }

  bool draws_graphs() const override { return true; }
  bool draws_cut_graphs() const override { return true; }

  void heading(Level level, const Phrase& words) override {
    block(fmt::format("<h{0}>{1}</h{0}>\n", static_cast<int>(level) + 1, set(words, false).code));
  }
  void paragraph(const Phrase& words) override {
    block((style().beside_graph && indent() >= 4 ? "<p class=\"indented\">" : "<p>") + code(words) +
          "</p>\n");
  }

  void facts(std::span<const Fact> facts) override {
    if (is_brief()) return TypesetPage::facts(facts);
    block("<table class=\"facts\">\n");
    for (const Fact& fact : facts)
      put(fmt::format("<tr><th>{}</th><td>{}</td></tr>\n", html_text(fact.name), code(fact.words)));
    put("</table>\n");
  }

  void table(const Table& table) override {
    block("<table class=\"figures\">\n");
    for (const auto& row : table.rows) {
      const char* const tag = table.has_header && &row == &table.rows.front() ? "th" : "td";
      put("<tr>");
      for (std::size_t column = 0; column < row.size(); ++column)
        put(fmt::format("<{0}{1}>{2}</{0}>", tag, table.is_left(column) ? " class=\"left\"" : "",
                        code(row[column])));
      put("</tr>\n");
    }
    put("</table>\n");
  }

  void verbatim(std::string_view lines) override { block(html_lines(lines)); }

  void figure(const Scene& scene, const Emphasis& emphasis, const Phrase& caption) override {
    block("<figure>" + to_svg(scene.layout(mathml_markup()), scene.translated(emphasis)));
    if (!caption.empty()) put("<figcaption>" + code(caption) + "</figcaption>");
    put("</figure>\n");
  }
  void chart(const std::function<std::string()>& draw) override { block(draw()); }

  void finish() override { block(style().fragment ? "</div>\n" : "</body>\n</html>\n"); }

 private:
  /// The page around it has colours for these.
  std::string stressed(std::string_view code, Ink ink) const override {
    constexpr std::array inks = {"strong", "faint", "good", "bad", "doubtful", "changed"};
    if (!style().beside_graph || ink == Ink::strong) return TypesetPage::stressed(code, ink);
    return fmt::format(R"(<strong class="{}">{}</strong>)", inks.at(static_cast<std::size_t>(ink)), code);
  }

  /// In several elements if it is long, since browsers break no line inside one.
  std::string in_line(const Formula& formula) const override {
    const double width = std::min(22.0, formula_width());
    std::string code;
    for (const Box& part : in_lines(formula, width, width)) code += "<math>" + part.code + "</math>";
    return code;
  }

  std::string lines_of(const Formula& formula) const {
    std::string code = "<div class=\"formula\">";
    for (const Box& line : in_lines(formula, formula_width(), formula_width() - 2))
      code += "<div><math displaystyle=\"true\">" + line.code + "</math></div>";
    return code + "</div>";
  }

  void display(const Formula& formula) override {
    block("<div class=\"display\">\n<div class=\"row\">" + lines_of(formula) + "</div>\n</div>\n");
  }
  void display(const Equalities& chain, const Scene* scene) override {
    block("<div class=\"display\">\n<div class=\"row\">" + lines_of(setter().formula(chain.start)) +
          "</div>\n");
    for (std::size_t i = 0; i < chain.lines.size(); ++i) step(chain.lines[i], chain.first_number + i, scene);
    put("</div>\n");
  }

  /// A <details> element opens without a script, so it works in a notebook too.
  void step(const Equalities::Line& line, std::size_t number, const Scene* scene) {
    std::string reasons;
    std::string cuts;
    for (const auto& [citation, claim, separation] : line.grounds) {
      reasons += "<div>" + code(claim.empty() ? citation : Phrase("{}: {}", citation, claim)) + "</div>";
      if (separation != nullptr) cuts += cut_graph(*separation, scene);
    }
    const std::string row = fmt::format(R"(<span class="number">{}</span>{}<div class="reason">{}</div>)",
                                        number, lines_of(setter().formula({"= {}", line.gives})), reasons);
    put(cuts.empty() ? "<div class=\"row\">" + row + "</div>\n"
                     : fmt::format("<details {}><summary class=\"row\">{}</summary>\n{}</details>\n",
                                   style().cut_graphs ? "open" : "name=\"docalc-step\"", row, cuts));
  }

  /// For a script that shows the claim in a picture of its own.
  std::string cut_attribute(const Separation& claim) const {
    const Graph& whole = graph();
    Json removed = Json::array();
    for (const Edge edge : whole.directed_edges()) {
      if (!claim.cut.keeps_arrow(edge.from, edge.to)) removed.push_back(to_json(whole, edge, Link::directed));
    }
    for (const Edge edge : whole.bidirected_edges()) {
      if (!claim.cut.keeps_bidirected(edge.from, edge.to))
        removed.push_back(to_json(whole, edge, Link::bidirected));
    }
    const Json json{{"a", whole.names(claim.a)},
                    {"b", whole.names(claim.b)},
                    {"given", whole.names(claim.given)},
                    {"removed", removed}};
    return fmt::format(R"( data-cut="{}")", html_text(json.dump()));
  }

  std::string cut_graph(const Separation& claim, const Scene* scene) {
    const auto tinted = [&](std::string_view role, const NodeSet& nodes) {
      return fmt::format("<span class=\"set {}\">{}</span>", role, code(nodes));
    };
    const auto& [a, b, given, cut] = claim;
    std::string where = "In " + in_line({{setter().cut_graph(cut)}});
    if (!cut.into.empty()) where += ", which lacks the edges into " + code(cut.into);
    if (!cut.out_of.empty())
      where += (cut.into.empty() ? ", which lacks the edges out of " : " and out of ") + code(cut.out_of);
    const std::string picture = scene == nullptr ? ""
                                                 : to_svg(scene->layout(mathml_markup()),
                                                          scene->translated(Emphasis::of(claim)), 1.5);
    return fmt::format("<div class=\"cut\"{}>{}<p>{}, no path between {} and {} is open{}.</p></div>\n",
                       style().beside_graph ? cut_attribute(claim) : "", picture, where, tinted("a", a),
                       tinted("b", b), given.empty() ? "" : " given " + tinted("given", given));
  }
};

}  // namespace

std::unique_ptr<Page> html_page(std::string_view title, const Style& style, const Sink& sink) {
  return std::make_unique<HtmlPage>(title, style, sink);
}

}  // namespace docalc
