#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include <docalc/render/style.hpp>

/// Writing each job's result. A `write` throws InputError for a format that its result does not have.
namespace docalc {

/// Takes output piece by piece, so that a long list need not be held.
using Sink = std::function<void(std::string_view)>;

void write(const struct BoundsResult& result, Format format, const Style& style, const Sink& sink);
void write(const struct DiscoverResult& result, Format format, const Style& style, const Sink& sink);
/// All that a picture of a learnt graph does not show, a line for each part.
std::string caption_of(const DiscoverResult& result);
void write(const struct EstimateResult& result, Format format, const Style& style, const Sink& sink);
void write(const struct EvalResult& result, Format format, const Style& style, const Sink& sink);
void write(const struct ExerciseResult& result, Format format, const Style& style, const Sink& sink);
void write(const struct SimulateResult& result, Format format, const Style& style, const Sink& sink);

void write(const struct DiagramResult& result, Format format, const Style& style, const Sink& sink);
void write(const struct DrawResult& result, Format format, const Style& style, const Sink& sink);
void write(const struct GraphTestResult& result, Format format, const Style& style, const Sink& sink);
void write(const struct ImpliesResult& result, Format format, const Style& style, const Sink& sink);
void write(const struct InstrumentsResult& result, Format format, const Style& style, const Sink& sink);
void write(const struct PathsResult& result, Format format, const Style& style, const Sink& sink);
void write(const struct RelativesResult& result, Format format, const Style& style, const Sink& sink);
void write(const struct SeparatedResult& result, Format format, const Style& style, const Sink& sink);
void write(const struct SetsResult& result, Format format, const Style& style, const Sink& sink);

void write(const struct CheckResult& result, Format format, const Style& style, const Sink& sink);
/// Each file's report and, for more than one proof, a table of them all. With Detail::brief, only the table,
/// which is also the CSV form.
void write(const struct CheckBatch& batch, Format format, const Style& style, const Sink& sink);
/// Each file's text with a mark after each step, as HTML, LaTeX or Markdown.
std::string marked_copies(const CheckBatch& batch, Format format, const Style& style = {});
/// Writes each file's marked copy into the folder: class/a.tex gives FOLDER/a.tex.html. Throws InputError.
void write_feedback(const CheckBatch& batch, const std::string& folder, Format format,
                    const Style& style = {});

void write(const struct DeriveResult& result, Format format, const Style& style, const Sink& sink);
/// True for the formats in which several results make one whole, and cannot just follow each other.
bool is_document(Format format);
/// One document. A `proof` file holds one graph, so results about several are an InputError there.
void write(std::span<const DeriveResult> results, Format format, const Style& style, const Sink& sink);

/// The whole output of a result.
template <class Result>
  requires requires(const Result& result) { write(result, Format(), Style(), Sink()); }
std::string render(const Result& result, Format format, const Style& style = {}) {
  std::string text;
  write(result, format, style, [&](std::string_view piece) { text += piece; });
  return text;
}

}  // namespace docalc
