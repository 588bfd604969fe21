#include <algorithm>
#include <utility>

#include <docalc/render/page/pages.hpp>

namespace docalc {
namespace {

constexpr double quad = 1;
/// Reasons are in smaller type.
constexpr double reason_scale = 0.95;

std::string with_real_arrows(std::string words) {
  using Spelling = std::pair<std::string_view, std::string_view>;
  for (const auto& [typed, arrow] : {Spelling{" -> ", " → "}, {" <- ", " ← "}, {" <-> ", " ↔ "}}) {
    for (auto at = words.find(typed); at != std::string::npos; at = words.find(typed, at))
      words.replace(at, typed.size(), arrow);
  }
  return words;
}

}  // namespace

const Typesetter& TypesetPage::setter() {
  if (!setter_ || !setter_->graph().is(graph()))
    setter_.emplace(graph(), language_.markup, formula_width_ - 6, style().notation);
  return *setter_;
}

Box TypesetPage::set(const Phrase& phrase, bool with_inks) {
  const auto* const words = std::get_if<std::string>(&phrase.content);
  const auto* const parts = std::get_if<Phrase::Parts>(&phrase.content);
  const bool is_strong = with_inks && phrase.ink && phrase.ink != Ink::faint && !phrase.empty();
  Box box;
  if (phrase.is_formula || (words == nullptr && parts == nullptr)) {
    const Formula formula = setter().formula(phrase);
    const Box line = on_one_line(formula);
    return line.code.empty() ? line : Box{in_line(formula), line.width};
  }
  if (words != nullptr) {
    box = {language_.escaped(with_real_arrows(*words)), language_.markup.width(*words)};
  } else {
    for (const Phrase& part : *parts) box += set(part, with_inks && !is_strong);
  }
  return is_strong ? Box{stressed(box.code, *phrase.ink), 1.15 * box.width} : box;
}

void TypesetPage::end_list() {
  if (std::exchange(in_list_, false)) put(language_.list.close);
}

void TypesetPage::block(std::string_view code) {
  end_list();
  put(code);
}

void TypesetPage::item(const Phrase& words) {
  if (!in_list_) block(language_.list.open);
  in_list_ = true;
  put(language_.item.around(code(words)));
}

void TypesetPage::facts(std::span<const Fact> facts) {
  for (const auto& [name, words, is_warning] : facts) {
    if (is_warning || !is_brief()) item(name.empty() ? words : Phrase("{} {}", strong(name + ':'), words));
  }
}

void TypesetPage::formula(const Phrase& formula, std::string_view lead) {
  display(setter().formula({"{}{}", lead, formula}));
}

void TypesetPage::choice(const Phrase& head, std::span<const Expression> options, std::string_view lead) {
  Formula formula = setter().formula({"{}{}", lead, head});
  formula.push_back({setter().choice(options), break_cost::summand, {" "}});
  display(formula);
}

void TypesetPage::derivation(std::span<const Equalities> chains, std::size_t /*last_number*/,
                             const Scene* scene) {
  for (const Equalities& chain : chains) display(chain, scene);
}

std::string TypesetPage::reason(const std::string& words, const std::string& math) const {
  return words.empty() ? math : "\\text{" + words + '}' + math;
}

std::vector<TypesetPage::Row> TypesetPage::rows_of(const Formula& formula, double width) {
  std::vector<Row> rows;
  for (const Box& line : in_lines(formula, width, width - (2 * quad)))
    rows.push_back({(rows.empty() || line.code.starts_with('=') ? "&" : "&\\qquad ") + line.code});
  return rows;
}

void TypesetPage::add_reason_under(std::vector<Row>& rows, const Box& words, const Ground& ground,
                                   double width) {
  const double room = (width - (3 * quad)) / reason_scale;
  std::vector<Box> lines(1);
  if (!ground.claim.empty())
    lines = in_lines(setter().formula(ground.claim), room - words.width, room - quad);
  const bool follows_formula = !rows.back().is_reason;
  for (const Box& line : lines) {
    const bool is_first = &line == &lines.front();
    rows.push_back(
        {(is_first ? "&\\qquad\\quad " : "&\\qquad\\qquad ") + reason(is_first ? words.code : "", line.code),
         0, true});
  }
  rows.back().separation = ground.separation;
  rows.back().rows_above = lines.size() - (follows_formula ? 0 : 1);
}

std::vector<TypesetPage::Row> TypesetPage::rows_of(const Equalities& chain, double width, bool allow_beside) {
  const auto words_of = [&](const Equalities::Line& line, const Ground& ground) {
    return set(Phrase("{} {}{}", &ground == &line.grounds.front() ? "by" : "and", ground.citation,
                      ground.claim.empty() ? "" : ": "));
  };
  const auto claim_of = [&](const Ground& ground) {
    return ground.claim.empty() ? Box() : on_one_line(setter().formula(ground.claim));
  };
  std::vector<Formula> formulas;
  double formula_width = 0;
  double reason_width = 0;
  for (const Equalities::Line& line : chain.lines) {
    formulas.push_back(setter().formula({"= {}", line.gives}));
    formula_width = std::max(formula_width, on_one_line(formulas.back()).width);
    for (const Ground& ground : line.grounds)
      reason_width = std::max(reason_width, reason_scale * (words_of(line, ground) + claim_of(ground)).width);
  }
  const double with_reasons = formula_width + quad + reason_width;
  const bool beside = allow_beside && with_reasons <= width;

  // The start stands left of the first = sign only if that makes no line break.
  const Formula start = setter().formula(chain.start);
  const Box left = on_one_line(start);
  const bool hangs =
      left.width + (beside ? with_reasons : std::max(formula_width, (3 * quad) + reason_width)) <= width;
  std::vector<Row> rows = hangs ? std::vector<Row>() : rows_of(start, width);
  for (std::size_t i = 0; i < formulas.size(); ++i) {
    const Equalities::Line& line = chain.lines[i];
    std::ranges::move(rows_of(formulas[i], width), std::back_inserter(rows));
    rows.back().number = chain.first_number + i;
    for (const Ground& ground : line.grounds) {
      if (!beside) {
        add_reason_under(rows, words_of(line, ground), ground, width);
        continue;
      }
      if (&ground != &line.grounds.front()) rows.push_back({"&"});
      rows.back().code += " && " + reason(words_of(line, ground).code, claim_of(ground).code);
    }
  }
  if (hangs) rows.front().code.insert(0, left.code + ' ');
  return rows;
}

}  // namespace docalc
