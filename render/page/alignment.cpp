#include <algorithm>

#include <docalc/render/page/alignment.hpp>

namespace docalc {
namespace {

constexpr double quad = 1;
/// Reasons are in smaller type.
constexpr double reason_scale = 0.95;

struct Citation {
  const Ground* ground;
  Box words;
  Formula separation;
};

struct Entry {
  Formula formula;
  std::vector<Citation> citations;
};

std::vector<Entry> entries_of(const Display& display) {
  const Typesetter& setter = display.setter;
  std::vector<Entry> entries;
  for (const Line& line : display.lines) {
    Entry& entry = entries.emplace_back(Entry{setter.equal_to(line.gives, line.changed)});
    for (const Ground& ground : line.grounds) {
      const std::string words =
          (entry.citations.empty() ? "by " : "and ") + ground.citation + (ground.separation ? ": " : "");
      entry.citations.push_back({&ground,
                                 {words, setter.markup().width(words)},
                                 ground.separation ? setter.separation(*ground.separation) : Formula{}});
    }
  }
  return entries;
}

void add_formula(std::vector<AlignedRow>& rows, const std::string& left, const Formula& formula,
                 double width) {
  const std::vector<Box> lines = in_lines(formula, width, width - (2 * quad));
  for (const Box& line : lines)
    rows.push_back({(&line == &lines.front() ? left + "&" : "&\\qquad ") + line.code});
}

void add_under(std::vector<AlignedRow>& rows, const Citation& citation, double width,
               const AlignmentStyle& style) {
  const double room = (width - (3 * quad)) / reason_scale;
  std::vector<Box> lines = in_lines(citation.separation, room - citation.words.width, room - quad);
  if (lines.empty()) lines.emplace_back();
  const bool follows_formula = !rows.back().is_reason;
  for (const Box& line : lines) {
    rows.push_back({&line == &lines.front()
                        ? "&\\qquad\\quad " + style.set_reason(citation.words.code, line.code)
                        : "&\\qquad\\qquad " + style.set_reason({}, line.code),
                    0, true});
  }
  if (citation.ground->separation) rows.back().separation = &*citation.ground->separation;
  rows.back().rows_above = lines.size() - (follows_formula ? 0 : 1);
}

}  // namespace

std::vector<AlignedRow> aligned_rows(const Display& display, const AlignmentStyle& style) {
  const std::vector<Entry> entries = entries_of(display);
  double formula_width = 0;
  double reason_width = 0;
  for (const Entry& entry : entries) {
    formula_width = std::max(formula_width, on_one_line(entry.formula).width);
    for (const Citation& citation : entry.citations)
      reason_width = std::max(reason_width,
                              reason_scale * (citation.words.width + on_one_line(citation.separation).width));
  }
  const double with_reasons = formula_width + quad + reason_width;
  const bool beside = style.allow_beside && with_reasons <= style.width;

  // The start stands left of the first = sign only if that makes no line break.
  const Formula start = display.setter.expression(display.start);
  const Box left = on_one_line(start);
  const bool hangs =
      left.width + (beside ? with_reasons : std::max(formula_width, (3 * quad) + reason_width)) <=
      style.width;
  std::vector<AlignedRow> rows;
  if (!hangs) add_formula(rows, "", start, style.width);

  for (std::size_t i = 0; i < entries.size(); ++i) {
    add_formula(rows, hangs && i == 0 ? left.code + ' ' : "", entries[i].formula, style.width);
    if (display.first_number > 0) rows.back().number = display.first_number + i;
    for (const Citation& citation : entries[i].citations) {
      if (!beside) {
        add_under(rows, citation, style.width, style);
        continue;
      }
      if (&citation != &entries[i].citations.front()) rows.push_back({"&"});
      rows.back().code +=
          " && " + style.set_reason(citation.words.code, on_one_line(citation.separation).code);
    }
  }
  return rows;
}

}  // namespace docalc
