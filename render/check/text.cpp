#include <docalc/base/error.hpp>
#include <docalc/base/text.hpp>
#include <docalc/render/check/model_lines.hpp>
#include <docalc/render/check/remarks.hpp>
#include <docalc/render/check/text.hpp>
#include <docalc/render/formula_text.hpp>
#include <docalc/symbolic/print.hpp>
#include <fmt/core.h>

namespace docalc {
namespace {

std::string explanation(const Graph& graph, const Elaboration& proof, std::size_t indent,
                        const Style& style) {
  std::string text;
  for (const Step& inference : proof.inferences) {
    const std::string equation =
        to_text(graph, inference.theorem.left()) + " = " + to_text(graph, inference.gives());
    text += formula_lines(std::string(indent, ' '), equation, {}, style) + '\n';
    text += style.paint(Ink::faint,
                        style.wrap("by " + inference_ground(Phrasing::plain(graph), inference), indent + 4));
  }
  return text;
}

/// Verdicts stand in a column of their own if all of them fit there, and otherwise each under its line.
std::string listing(const Graph& graph, const CheckedProof& proof, bool explain, const Style& style) {
  const std::size_t digits = std::to_string(proof.steps.size()).size();
  const std::size_t margin = digits + 7;
  std::vector<std::pair<std::string, std::string>> rows;
  std::size_t formula_width = 0;
  std::size_t label_width = 0;
  for (std::size_t i = 0; i < proof.steps.size(); ++i) {
    const auto& [formula, label] = rows.emplace_back(to_text(graph, proof.right(i)), step_label(proof, i));
    formula_width = std::max(formula_width, display_width(formula));
    label_width = std::max(label_width, display_width(label));
  }
  const bool beside = margin + formula_width + 3 + label_width <= style.width;

  std::string text;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto& [formula, label] = rows[i];
    if (i == 0 || proof.written.steps[i].left != proof.written.steps[i - 1].right)
      text += '\n' + formula_lines(std::string(margin, ' '), to_text(graph, proof.left(i)), {}, style) + '\n';
    text += formula_lines(fmt::format("  {:>{}}.  = ", i + 1, digits), formula, {}, style);
    text += beside ? std::string(formula_width - display_width(formula) + 3, ' ')
                   : '\n' + std::string(margin + 4, ' ');
    text += style.paint(ink_of(proof.steps[i].verdict), label) + '\n';
    if (const auto& found = proof.steps[i].attempt.proof; found && explain)
      text += explanation(graph, *found, margin + 6, style);
  }
  return text;
}

std::string report(const Graph& graph, const CheckedProof& proof, std::size_t step, const Style& style) {
  const Place place{proof.written.place.source, fault_span(proof, step)};
  std::string text =
      fmt::format("\n{}: {}\n{}", location(place),
                  style.paint(ink_of(proof.steps[step].verdict), step_headline(proof, step)), excerpt(place));
  if (!text.ends_with('\n')) text += '\n';
  for (const std::string& remark : step_remarks(Phrasing::plain(graph), proof, step))
    text += style.wrap(remark, 2);
  if (const auto& counter = proof.steps[step].refutation.counter_model) {
    for (const std::string& line : model_lines(counter->model)) text += "    " + line + '\n';
  }
  return text;
}

}  // namespace

std::string to_text(const Graph& graph, const CheckedProof& proof, bool explain, const Style& style) {
  std::string text = fmt::format("{}:{}: the proof is {}.\n", printable(proof.written.place.source.name()),
                                 proof.written.steps.front().line,
                                 style.paint(ink_of(proof.verdict()), name_of(proof.verdict())));
  for (const std::string& remark : proof_remarks(Phrasing::plain(graph), proof))
    text += style.wrap(remark, 2);
  if (style.detail == Detail::brief) return text;
  text += listing(graph, proof, explain, style);
  for (std::size_t i = 0; i < proof.steps.size(); ++i) {
    if (proof.steps[i].verdict != StepVerdict::ok) text += report(graph, proof, i, style);
  }
  return text;
}

}  // namespace docalc
