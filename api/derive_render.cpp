#include <docalc/api/derive.hpp>
#include <docalc/base/error.hpp>
#include <docalc/render/answer_json.hpp>
#include <docalc/render/answer_proof.hpp>
#include <docalc/render/answer_text.hpp>
#include <docalc/render/page/answer_page.hpp>
#include <fmt/core.h>

namespace docalc {
namespace {

std::string proof_file(std::span<const DeriveResult> results, const Style& style) {
  std::string premises;
  std::string proofs;
  for (const auto& result : results) {
    const Problem& problem = result.problem;
    const std::string own = premises_text(problem.diagram, problem.knowledge, problem.data_files);
    if (!premises.empty() && own != premises) {
      throw InputError(
          fmt::format("a proof file holds one graph and what is known in it, but {} and {} differ in these",
                      results.front().problem.source.name(), problem.source.name()),
          "Export them one at a time.");
    }
    premises = own;
    for (const Answer& answer : result.answers) proofs += '\n' + proof_text(problem.graph(), answer, style);
  }
  return premises + proofs;
}

}  // namespace

bool is_document(Format format) {
  return format == Format::latex || format == Format::markdown || format == Format::html ||
         format == Format::proof;
}

std::string render_document(std::span<const DeriveResult> results, Format format, const Style& style) {
  if (format == Format::proof) return proof_file(results, style);
  const std::unique_ptr<Page> page = format == Format::latex      ? latex_page(style)
                                     : format == Format::markdown ? markdown_page(style)
                                     : format == Format::html     ? html_page(style)
                                                                  : nullptr;
  if (!page) throw InputError(fmt::format("a derivation has no {} form", name_of(format)));
  for (const DeriveResult& result : results) {
    const Problem& problem = result.problem;
    if (results.size() > 1) page->title(page->text(problem.source.name()));
    AnswerWriter writer(*page, problem.diagram);
    writer.premises(problem.knowledge, result.answers);
    for (const Answer& answer : result.answers) writer.answer(answer);
  }
  return page->finish(results.size() == 1 ? results.front().problem.source.name() : "Derivations");
}

std::string render(const DeriveResult& result, Format format, const Style& style) {
  if (format != Format::json && format != Format::text) return render_document({&result, 1}, format, style);
  const Graph& graph = result.problem.graph();
  std::string text;
  for (const Answer& answer : result.answers) {
    if (format == Format::json) {
      text += json_line(to_json(graph, answer));
    } else {
      if (!text.empty() && style.detail != Detail::brief) text += '\n';
      text += to_text(graph, answer, style);
    }
  }
  return text;
}

}  // namespace docalc
