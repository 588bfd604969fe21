#include <map>

#include <docalc/api/check.hpp>
#include <docalc/base/text.hpp>
#include <docalc/render/check/json.hpp>
#include <docalc/render/check/marked_copy.hpp>
#include <docalc/render/check/remarks.hpp>
#include <docalc/render/check/text.hpp>
#include <fmt/format.h>

namespace docalc {
namespace {

struct SummaryRow {
  std::string name;
  std::string verdict;
  Ink ink;
  std::string figures;
};

SummaryRow row_of(std::string name, const CheckedProof& proof) {
  const auto count = [&](StepVerdict verdict) {
    return std::ranges::count(proof.steps, verdict, &CheckedStep::verdict);
  };
  const auto first = std::ranges::find_if(
      proof.steps, [](const CheckedStep& step) { return step.verdict != StepVerdict::ok; });
  std::string figures =
      fmt::format("{:>5}  {:>5}  {:>12}  {:>8}", proof.steps.size(), count(StepVerdict::invalid),
                  count(StepVerdict::wrong_reason), count(StepVerdict::unproved));
  if (first != proof.steps.end())
    figures += fmt::format("  line {}",
                           proof.written.steps[static_cast<std::size_t>(first - proof.steps.begin())].line);
  return {std::move(name), std::string(name_of(proof.verdict())), ink_of(proof.verdict()),
          std::move(figures)};
}

/// Empty if there is only one proof.
std::string summary(const CheckBatch& batch, const Style& style) {
  std::vector<SummaryRow> rows;
  for (const auto& [file, result, error] : batch.entries) {
    if (!result) {
      rows.push_back({printable(file), "unreadable", Ink::bad, error->cause()});
      continue;
    }
    for (const CheckedProof& proof : result->proofs)
      rows.push_back(
          row_of(printable(file) +
                     (result->proofs.size() > 1 ? fmt::format(":{}", proof.written.steps.front().line) : ""),
                 proof));
  }
  if (rows.size() < 2) return "";
  std::size_t width = display_width("Proof");
  std::map<std::string, std::size_t> totals;
  for (const SummaryRow& row : rows) {
    width = std::max(width, display_width(row.name));
    ++totals[row.verdict];
  }
  std::string text =
      style.paint(Ink::strong,
                  fmt::format("{:<{}}  Verdict     Steps  False  Wrong reason  Unproved  First fault",
                              "Proof", width)) +
      '\n';
  for (const SummaryRow& row : rows) {
    text += fmt::format("{}{}  {}  {}\n", row.name, std::string(width - display_width(row.name), ' '),
                        style.paint(row.ink, fmt::format("{:<10}", row.verdict)), row.figures);
  }
  std::vector<std::string> counts;
  counts.reserve(totals.size());
  for (const auto& [verdict, count] : totals) counts.push_back(fmt::format("{} {}", count, verdict));
  return text + fmt::format("{} proofs: {}.\n", rows.size(), listed(counts));
}

std::string as_text(const CheckBatch& batch, const Style& style) {
  const std::string table = summary(batch, style);
  std::vector<std::string> parts;
  for (const CheckBatch::Entry& entry : batch.entries) {
    if (!entry.result || (style.detail == Detail::brief && !table.empty())) continue;
    for (const CheckedProof& proof : entry.result->proofs)
      parts.push_back(to_text(entry.result->graph, proof, entry.result->explain, style));
  }
  if (!table.empty()) parts.push_back(table);
  return fmt::format("{}", fmt::join(parts, "\n"));
}

std::string as_json(const CheckBatch& batch) {
  std::string text;
  for (const auto& [file, result, error] : batch.entries) {
    if (!result) {
      if (batch.entries.size() > 1) text += unreadable_json_line(file, *error);
      continue;
    }
    for (const CheckedProof& proof : result->proofs)
      text += to_json_line(result->graph, proof, result->explain);
  }
  return text;
}

std::string as_page(const CheckBatch& batch, Page& page) {
  if (batch.entries.size() == 1 && batch.entries.front().error) return "";
  if (const std::string table = summary(batch, {}); !table.empty()) page.verbatim(table);
  for (const auto& [file, result, error] : batch.entries) {
    if (!result) {
      page.title(page.text(file + ": unreadable"));
      page.verbatim(std::string(error->what()) + '\n');
      continue;
    }
    for (const CheckedProof& proof : result->proofs)
      add_marked_copy(page, result->graph, proof, result->explain);
  }
  return page.finish("Checked proofs");
}

}  // namespace

std::string render(const CheckBatch& batch, Format format, const Style& style) {
  switch (format) {
    case Format::text:
      return as_text(batch, style);
    case Format::json:
      return as_json(batch);
    case Format::html:
      return as_page(batch, *html_page(style));
    case Format::latex:
      return as_page(batch, *latex_page(style));
    case Format::markdown:
      return as_page(batch, *markdown_page(style));
    default:
      throw InputError(fmt::format("a checked proof has no {} form", name_of(format)));
  }
}

std::string render(const CheckResult& result, Format format, const Style& style) {
  return render(CheckBatch{{{result.proofs.front().written.place.source.name(), result}}}, format, style);
}

}  // namespace docalc
