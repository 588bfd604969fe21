#include <docalc/analysis/derive.hpp>
#include <docalc/proofs/assume/strategies.hpp>
#include <docalc/render/check/check.hpp>
#include <docalc/render/class_answers.hpp>
#include <docalc/render/derive/derive.hpp>
#include <docalc/render/picture/draw.hpp>
#include <docalc/symbolic/traversal.hpp>
#include <fmt/ranges.h>

namespace docalc {
namespace {

/// The most nodes of a figure that is repeated beside each rule.
constexpr std::size_t cut_graph_nodes = 10;

NodeSet variables_in(const Derivation& derivation) {
  NodeSet nodes;
  for (const Chain& chain : derivation) {
    nodes |= all_variables(chain.start());
    for (const Step& step : chain.steps()) nodes |= all_variables(step.gives());
  }
  return nodes;
}

/// Tells the answers about one graph.
class AnswerNarrator {
 public:
  AnswerNarrator(Page& page, const DeriveResult& result)
      : page_(page), result_(result), diagram_(result.problem.diagram), graph_(diagram_.graph) {
    page.about(graph_);
    if (page.is_typeset() && graph_.size() <= Scene::most_nodes) whole_.emplace(diagram_, graph_.nodes());
  }

  void tell() {
    const bool stands_alone = page_.stands_alone() && !page_.is_brief();
    if (stands_alone) graph();
    legend();
    if (stands_alone) knowledge();
    tell_class(page_, result_.across,
               [&](const DeriveResult& member) { AnswerNarrator(page_, member).answers(); });
    answers();
  }

  void answers() {
    for (std::size_t i = 0; i < result_.answers.size(); ++i) {
      const std::string& name = result_.problem.queries[i].name;
      if (page_.is_typeset() && result_.answers.size() > 1)
        page_.heading(Page::Level::section, {"Query {}{}", i + 1, name.empty() ? "" : ": the " + name});
      if (page_.is_brief() || result_.verdicts_alone) {
        formulas_alone(result_.answers[i]);
      } else {
        if (i > 0) page_.gap();
        answer(result_.answers[i]);
      }
      if (result_.wants_witness(i)) witness(i);
      if (!result_.fragile.empty() && result_.fragile[i]) tell_fragile(page_, diagram_, *result_.fragile[i]);
    }
  }

 private:
  void remark(const Phrase& words) {
    page_.gap();
    const Page::Indent indent(page_);
    page_.paragraph(words);
  }

  void graph() {
    if (!whole_) return page_.paragraph({"The graph has {} nodes, too many to show.", graph_.size()});
    const std::vector<Answer>& answers = result_.answers;
    if (answers.size() != 1) return page_.figure(*whole_, {}, {});
    const bool hedge_shows_it =
        answers.front().hedge && page_.draws_graphs() && graph_.marks().latent.empty();
    if (!hedge_shows_it) page_.figure(*whole_, roles_in(answers.front().query), {});
  }

  /// Figures and formulas have the names, so this is where the labels are told.
  void legend() {
    std::vector<Phrase> entries;
    for (const auto& [node, label] : diagram_.labels) {
      if (label != graph_.name(node)) entries.push_back({"{}: {}", NodeSet{node}, label});
    }
    if (page_.is_typeset() && !entries.empty()) {
      page_.paragraph({"The variables are {}.", joined(entries, "; ")});
    } else if (result_.lettered) {
      for (const Phrase& entry : entries) page_.line(entry);
      page_.gap();
    }
  }

  void knowledge() {
    const Knowledge& knowledge = result_.problem.knowledge;
    if (knowledge.is_plain(graph_)) return;
    std::vector<Phrase> known;
    for (const Shape& shape : knowledge.distributions) {
      const bool has_gaps = knowledge.has_gaps(known.size());
      known.emplace_back(Expression::term(Term::of(shape)));
      if (has_gaps) known.back() += Phrase(", with gaps in {}", braced(knowledge.recording.variables()));
    }
    if (knowledge.experiments) known.emplace_back("every experiment");
    page_.paragraph({"What is known: {}.", in_words(known)});
  }

  void formulas_alone(const Answer& answer) {
    if (!answer.identification) return page_.line(headline(answer));
    tell_formula(page_, *answer.identification, answer.asked);
    for (const Identification& other : answer.alternatives) tell_formula(page_, other, answer.asked);
  }

  void answer(const Answer& answer) {
    page_.line(headline(answer));
    for (const Phrase& note : notes_of(answer)) remark(note);
    if (answer.asked) {
      remark("By definition, it is");
      const Page::Indent indent(page_, 4);
      page_.formula(answer.query);
    }
    if (answer.identification) identification(*answer.identification, answer.asked);
    for (const Identification& other : answer.alternatives) {
      page_.gap();
      page_.line(strong(alternative_title(other)));
      identification(other, answer.asked);
    }
    if (!answer.reason.empty()) remark(answer.reason);
    if (answer.hedge) hedge(*answer.hedge);
    if (!answer.remedies.empty()) remark("What would make it identifiable (any one):");
    for (const Remedy& remedy : answer.remedies) {
      const Page::Indent indent(page_);
      page_.bullet(remedy.text);
    }
    if (answer.status == Status::not_identifiable && !page_.style().beside_graph)
      remark("Data may still narrow it to an interval: see docalc bounds.");
  }

  /// A terminal has the result first. In a document it follows its proof, so that a checker which reads the
  /// page in order never meets it unproved.
  void identification(const Identification& found, const std::optional<Expression>& asked) {
    const bool has_steps = step_count(found.derivation) > 0;
    if (has_steps && page_.stands_alone()) {
      derivation(found);
      page_.heading(Page::Level::minor, "Result");
    }
    page_.gap();
    {
      const Page::Indent indent(page_);
      tell_formula(page_, found, asked);
    }
    if (has_steps && !page_.stands_alone()) derivation(found);
  }

  /// The graph of a derivation's own variables, where the whole would be too large.
  std::optional<Scene> smaller_scene(const Derivation& derivation) const {
    if (!page_.is_typeset()) return std::nullopt;
    const NodeSet mentioned = variables_in(derivation) | graph_.indicators();
    const bool repeated =
        page_.draws_cut_graphs() && graph_.size() > cut_graph_nodes && mentioned != graph_.nodes();
    if ((whole_ && !repeated) || mentioned.size() > Scene::most_nodes) return std::nullopt;
    return Scene(diagram_, mentioned);
  }

  void derivation(const Identification& found) {
    const std::optional<Scene> smaller = smaller_scene(found.derivation);
    if (smaller) {
      page_.figure(*smaller, roles_in(found.query()),
                   "The graph of the variables that the derivation needs, with the others taken as hidden.");
    }
    const Scene* const scene = smaller ? &*smaller : whole_ ? &*whole_ : nullptr;
    const std::size_t steps = step_count(found.derivation);
    for (const auto& [title, equalities] : passages_of(found, page_.style().detail)) {
      if (equalities.lines.empty()) continue;
      page_.gap();
      page_.heading(Page::Level::minor, strong(title));
      page_.derivation({&equalities, 1}, steps, scene);
    }
  }

  /// Its edges are those of the latent projection.
  void hedge(const Hedge& hedge) {
    const NodeSet kept =
        whole_ ? graph_.observed() : hedge.outer | hedge.term.variables() | graph_.indicators();
    if (!page_.draws_graphs() || kept.size() > Scene::most_nodes)
      return remark({"The hedge: {} inside {}.", braced(hedge.inner), braced(hedge.outer)});
    page_.figure(
        Scene(diagram_, kept), Emphasis::of(hedge),
        {"The hedge: {} (blue) inside {} (blue and orange).{}", braced(hedge.inner), braced(hedge.outer),
         kept == graph_.nodes() ? "" : " Paths through the variables that are left out are drawn as edges."});
  }

  void two_models(const TwoModels& two, const Expression& query) {
    for (std::size_t i = 0; i < two.models.size(); ++i) {
      const ModelTerms terms(two.models[i], graph_);
      remark({"In model {}, {}.", i + 1,
              math({"{} = {}", Evaluator(graph_, terms).ground(query, two.at), two.values[i].to_string()})});
      const Page::Indent indent(page_, 4);
      page_.verbatim(model_lines(two.models[i]));
    }
  }

  void witness(std::size_t index) {
    if (const auto& two = result_.answers[index].models)
      return two_models(*two, result_.answers[index].query);
    if (!result_.witnesses[index]) return remark(no_witness);
    page_.gap();
    const Page::Indent indent(page_);
    tell_witness(page_, *result_.witnesses[index], result_.answers[index].query);
  }

  Page& page_;
  const DeriveResult& result_;
  const Diagram& diagram_;
  const Graph& graph_;
  std::optional<Scene> whole_;  ///< Unless the page has no figures, or the graph is too large to be read.
};

}  // namespace

Emphasis roles_in(const Expression& query) {
  Emphasis emphasis;
  for (const Expression& term : terms_of(query)) {
    emphasis.blue |= variables(term.term().outcomes);
    emphasis.orange |= all_variables(term.term().actions);
    for (const Event& outcome : term.term().outcomes) emphasis.orange |= all_variables(outcome.world);
  }
  return emphasis;
}

Phrase headline(const Answer& answer) {
  const Phrase query = strong(answer.asked.value_or(answer.query));
  if (answer.status == Status::unknown) return {"{}: {}.", query, inked(Ink::doubtful, "unknown")};
  if (answer.status != Status::identified) return {"{} is {}.", query, inked(Ink::bad, "not identifiable")};
  if (!answer.identification) return {"{} is {}.", query, inked(Ink::good, "identifiable")};
  const Identification& found = *answer.identification;
  const std::string how = step_count(found.derivation) == 0 ? ": it is known already"
                          : found.name.empty()              ? ""
                                                            : ", by the " + found.name;
  return {"{} is {}{}.", query, inked(Ink::good, "identifiable"), how};
}

std::string alternative_title(const Identification& other) {
  return other.name.empty() ? "Another formula" : "Another formula, by the " + other.name;
}

std::vector<Phrase> notes_of(const Answer& answer) {
  std::vector<Phrase> notes = phrases(answer.faults);
  if (!answer.reading.empty()) notes.insert(notes.begin(), answer.reading);
  if (answer.missingness) {
    constexpr std::array classes = {"completely at random", "at random", "not at random"};
    notes.push_back({"Values are missing {}.{}", classes.at(static_cast<std::size_t>(*answer.missingness)),
                     !answer.identification ? ""
                     : answer.complete_cases_do
                         ? " Complete cases alone would do."
                         : " The usual formula on complete cases alone may be biased."});
  }
  if (answer.assumes.empty()) return notes;
  const auto& [premises, assumed] = answer.identification->derivation.back().theorem().hypotheses();
  std::vector<Phrase> claims;
  for (std::size_t i = 0; i < premises->assumptions.size(); ++i) {
    const Assumption& own = premises->assumptions[i];
    if (assumed[i])
      claims.push_back({"{}{}", own.name.empty() ? "" : in_quotes(own.name) + ": ", claim_in(own)});
  }
  notes.push_back({"It assumes {}.", joined(claims, "; ")});
  return notes;
}

void tell_formula(Page& page, const Identification& found, const std::optional<Expression>& asked) {
  const auto equation = [&](const Chain& chain, std::string_view lead) {
    page.formula({"{} = {}", asked && lead.empty() ? *asked : chain.start(), chain.last()}, lead);
    const std::vector<Symbol> spare = spare_symbols(chain);
    const Page::Indent indent(page, lead.size());
    if (!spare.empty()) page.paragraph({"for any value of {}", in_words(phrases(spare))});
  };
  equation(found.derivation.back(), "");
  for (const std::size_t index : found.where) equation(found.derivation[index], "where ");
}

void tell_proofs(Page& page, const DeriveResult& result) { AnswerNarrator(page, result).tell(); }

void tell_answers(Page& page, const DeriveResult& result) { AnswerNarrator(page, result).answers(); }

bool is_document(Format format) {
  return format == Format::latex || format == Format::markdown || format == Format::html ||
         format == Format::proof;
}

void write(std::span<const DeriveResult> results, Format format, const Style& style, const Sink& sink) {
  if (format == Format::proof) return sink(proof_file(results, style.detail));
  const auto json = [&] {
    for (const DeriveResult& result : results) write_json(result, sink);
  };
  const auto tell = [&](Page& page) {
    for (const DeriveResult& result : results) {
      page.gap();
      if (results.size() > 1) page.heading(Page::Level::title, result.problem.source.name());
      tell_proofs(page, result);
    }
  };
  narrate(results.size() == 1 ? results.front().problem.source.name() : "Derivations", format, style, sink,
          json, tell);
}

void write(const DeriveResult& result, Format format, const Style& style, const Sink& sink) {
  write(std::span(&result, 1), format, style, sink);
}

}  // namespace docalc
