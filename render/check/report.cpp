#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include <docalc/base/text.hpp>
#include <docalc/render/check/check.hpp>
#include <fmt/ranges.h>

namespace docalc {
namespace {

Ink ink_of(StepVerdict verdict) {
  return verdict == StepVerdict::ok ? Ink::good : verdict == StepVerdict::invalid ? Ink::bad : Ink::doubtful;
}

Phrase verdict_of(const CheckedProof& proof) {
  const ProofVerdict verdict = proof.verdict();
  return inked(verdict == ProofVerdict::valid ? Ink::good
               : is_open(verdict)             ? Ink::doubtful
                                              : Ink::bad,
               name_of(verdict));
}

/// "step 3 is false"
Phrase step_headline(const CheckedProof& proof, std::size_t step) {
  constexpr std::array verdicts = {"is proved", "is true, for another reason", "is false",
                                   "is neither proved nor refuted"};
  return {"step {} {}", step + 1, verdicts.at(static_cast<std::size_t>(proof.steps[step].verdict))};
}

/// "ok, by rule 2"
std::string step_label(const CheckedStep& step) {
  if (step.verdict == StepVerdict::invalid) return "false";
  if (step.verdict == StepVerdict::unproved) return "unproved";
  return fmt::format("{} by {}{}{}", step.verdict == StepVerdict::ok ? "ok," : "wrong reason; it holds",
                     step.by, step.assumes.empty() ? "" : ", assuming ", fmt::join(step.assumes, "; "));
}

/// Tells one proof: as a list of its steps and then of its faults, or as a copy of its text with marks in it.
class ProofNarrator {
 public:
  ProofNarrator(Page& page, const CheckedProof& proof, bool explain)
      : page_(page),
        proof_(proof),
        source_(proof.document->source()),
        explain_(explain),
        shown_(proof.span.begin) {}

  void tell(bool as_copy) {
    page_.gap();
    if (page_.style().beside_graph) {
      page_.paragraph({"The proof is {}.", verdict_of(proof_)});
    } else {
      page_.heading(Page::Level::title,
                    {"{}:{}: the proof is {}.", source_.name(), proof_.line(), verdict_of(proof_)});
    }
    summary();
    if (page_.is_brief()) return;
    if (as_copy) return marked_copy();
    listing();
    notes();
    faults();
  }

 private:
  void summary() {
    const Page::Indent indent(page_);
    for (const std::string& remark : proof_remarks(proof_)) page_.paragraph(remark);
    for (const Goal& goal : proof_.goals) {
      page_.about(goal.graph);
      page_.paragraph(goal_remark(goal));
      if (const auto& hint = goal.hint)
        page_.paragraph({"A next step: {}, by {}.", math({"{} = {}", hint->theorem.left(), hint->gives()}),
                         name_of(hint->by)});
    }
  }

  void remark(const Phrase& words) {
    if (page_.is_typeset()) return page_.item(words);
    const Page::Indent indent(page_);
    page_.paragraph(words);
  }

  void notes() {
    page_.gap();
    for (const Note& note : proof_.notes) remark({"Line {}: {}", note.line, note.text});
  }

  std::vector<Equalities::Inference> inferences_of(const CheckedStep& step) const {
    std::vector<Equalities::Inference> inferences;
    if (!explain_ || !step.is_proved) return inferences;
    for (const Step& inference : step.findings->attempt.proof->inferences) {
      Phrase ground = inference_ground(step.graph, inference);
      inferences.push_back(
          {math({"{} = {}", inference.theorem.left(), inference.gives()}), std::move(ground)});
    }
    return inferences;
  }

  void explain_fault(const CheckedStep& step) {
    page_.about(step.graph);
    for (const Phrase& words : step_remarks(step)) remark(words);
    if (!step.findings || !step.findings->refutation.counter_model) return;
    const Page::Indent indent(page_, 4);
    page_.verbatim(model_lines(step.findings->refutation.counter_model->model));
  }

  /// The steps about one graph line up with each other.
  void listing() {
    const auto& steps = proof_.steps;
    std::vector<Equalities> chains;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const CheckedStep& step = steps[i];
      if (chains.empty() || step.left != steps[i - 1].right) chains.push_back({step.left, {}, i + 1});
      Equalities::Line& line = chains.back().lines.emplace_back();
      line.gives.expression = step.right;
      line.grounds.push_back({step_label(step)});
      line.verdict = ink_of(step.verdict);
      line.inferences = inferences_of(step);
      if (i + 1 < steps.size() && steps[i + 1].graph.is(step.graph)) continue;
      page_.gap();
      page_.about(step.graph);
      page_.derivation(chains, steps.size(), nullptr);
      chains.clear();
    }
  }

  void point_at(Span span, const Phrase& headline) {
    page_.gap();
    page_.line({"{}: {}", location({source_, span}), headline});
    page_.verbatim(excerpt({source_, span}));
  }

  void faults() {
    for (std::size_t i = 0; i < proof_.steps.size(); ++i) {
      const CheckedStep& step = proof_.steps[i];
      if (step.verdict == StepVerdict::ok) continue;
      point_at(step.span, inked(ink_of(step.verdict), step_headline(proof_, i)));
      explain_fault(step);
    }
    for (const Unread& unread : proof_.not_read) {
      point_at(unread.fault, {"{} {}", inked(Ink::doubtful, "not read:"), unread.cause});
      if (!unread.help.empty()) remark(unread.help);
    }
  }

  /// After each line with a step, it says how that was read and judged, or why it was not read.
  void marked_copy() {
    notes();
    auto unread = proof_.not_read.begin();
    const auto mark_unread_before = [&](std::size_t offset) {
      for (; unread != proof_.not_read.end() && unread->span.begin < offset; ++unread) {
        copy_up_to(unread->span.end);
        page_.paragraph(
            {"{} {}. {}", strong({"Line {}: not read:", unread->line}), unread->cause, unread->help});
      }
    };
    for (std::size_t i = 0; i < proof_.steps.size(); ++i) {
      mark_unread_before(proof_.steps[i].span.begin);
      copy_up_to(proof_.steps[i].span.end);
      mark(proof_.steps[i], i + 1);
    }
    mark_unread_before(SIZE_MAX);
    copy_up_to(proof_.span.end);
  }

  /// To the end of the offset's line, without empty lines before or after.
  void copy_up_to(std::size_t offset) {
    if (offset <= shown_) return;
    const std::size_t end =
        std::clamp(source_.line(std::min(offset, proof_.span.end)).end, shown_, proof_.span.end);
    const std::string_view text = proof_.document->readable({std::exchange(shown_, end), end});
    if (trimmed(text).empty()) return;
    const std::size_t first = text.rfind('\n', text.find_first_not_of(" \t\n")) + 1;
    page_.verbatim(text.substr(first, text.find_last_not_of(" \t\n") + 1 - first));
  }

  void mark(const CheckedStep& step, std::size_t number) {
    page_.about(step.graph);
    Phrase::Marked right{step.right};
    if (step.findings && step.findings->diagnosis.term) right.terms.push_back(*step.findings->diagnosis.term);
    const Phrase label{"Step {}: {}.", number, step_label(step)};
    page_.paragraph({"{} Read as {}", step.verdict == StepVerdict::ok ? label : strong(label),
                     math({"{} = {}", step.left, right})});
    for (const auto& [equation, ground] : inferences_of(step)) page_.item({"{} by {}", equation, ground});
    explain_fault(step);
  }

  Page& page_;
  const CheckedProof& proof_;
  const Source& source_;
  bool explain_;
  std::size_t shown_;  ///< How far the copy has come.
};

Phrase first_fault(const CheckedProof& proof) {
  for (std::size_t i = 0; i < proof.steps.size(); ++i) {
    if (proof.steps[i].verdict != StepVerdict::ok)
      return {"line {}: {}", proof.steps[i].line, step_headline(proof, i)};
  }
  if (!proof.not_read.empty())
    return {"line {}: not read: {}", proof.not_read.front().line, proof.not_read.front().cause};
  return proof.verdict() == ProofVerdict::unfinished ? "it stops short of the query" : "";
}

Phrase first_fault(const InputError& error) {
  const std::optional<Place>& place = error.place();
  if (!place || place->span.begin == 0) return error.cause();
  return {"line {}: {}", place->source.line_number(place->span.begin), error.cause()};
}

/// A row for each proof of a pile: its verdict, its steps of each kind, and its first fault.
Page::Table gradebook(const CheckBatch& batch) {
  Page::Table book{.sides = "llrrrrl"};
  book.rows.push_back({"Proof", "Verdict", "Steps", "False", "Wrong reason", "Unproved", "First fault"});
  for (const auto& [file, result, error] : batch.entries) {
    if (error)
      book.rows.push_back({file, inked(Ink::bad, "unreadable"), "", "", "", "", first_fault(*error)});
    for (const CheckedProof& proof : result ? result->proofs : std::span<const CheckedProof>()) {
      const auto count = [&](StepVerdict verdict) {
        return std::to_string(std::ranges::count(proof.steps, verdict, &CheckedStep::verdict));
      };
      book.rows.push_back({result->proofs.size() > 1 ? Phrase("{}:{}", file, proof.line()) : file,
                           verdict_of(proof), proof.steps.size(), count(StepVerdict::invalid),
                           count(StepVerdict::wrong_reason), count(StepVerdict::unproved),
                           first_fault(proof)});
    }
  }
  return book;
}

/// The table, and "3 proofs: 1 invalid and 2 valid."
void tell_gradebook(Page& page, const Page::Table& book) {
  std::map<std::string, std::size_t> totals;
  for (const auto& row : book.body()) ++totals[to_text(page.graph(), row[1])];
  std::vector<Phrase> counts;
  for (const auto& [verdict, count] : totals) counts.push_back({"{} {}", count, verdict});
  page.gap();
  page.table(book);
  page.line({"{} proofs: {}.", book.body().size(), in_words(counts)});
}

/// The gradebook stands where the reader looks first: at the top of a document, and at the end of a terminal.
void tell_batch(Page& page, const CheckBatch& batch, bool as_copies) {
  const Page::Table book = gradebook(batch);
  const bool is_pile = book.body().size() > 1;
  if (is_pile && page.is_brief()) return tell_gradebook(page, book);
  if (is_pile && page.is_typeset()) tell_gradebook(page, book);
  for (const auto& [file, result, error] : batch.entries) {
    if (result) {
      for (const CheckedProof& proof : result->proofs)
        ProofNarrator(page, proof, result->explain).tell(as_copies);
    } else if (as_copies) {
      page.heading(Page::Level::title, file + ": unreadable");
      page.verbatim(error->what());
    }
  }
  if (is_pile && !page.is_typeset()) tell_gradebook(page, book);
}

constexpr std::string_view window_title = "Checked proofs";

}  // namespace

std::string marked_copies(const CheckBatch& batch, Format format, const Style& style) {
  std::string text;
  const Sink sink = [&](std::string_view piece) { text += piece; };
  narrate(window_title, format, style, sink, {}, [&](Page& page) { tell_batch(page, batch, true); });
  return text;
}

void write(const CheckBatch& batch, Format format, const Style& style, const Sink& sink) {
  if (batch.entries.size() == 1 && batch.entries.front().error) return;
  if (format == Format::csv) return sink(to_csv(Graph(), gradebook(batch)));
  narrate(
      window_title, format, style, sink, [&] { write_json(batch, sink); },
      [&](Page& page) { tell_batch(page, batch, page.is_typeset()); });
}

void write(const CheckResult& result, Format format, const Style& style, const Sink& sink) {
  CheckBatch batch;
  batch.entries.push_back({result.proofs.front().document->source().name(), result});
  write(batch, format, style, sink);
}

}  // namespace docalc
