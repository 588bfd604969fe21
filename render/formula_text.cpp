#include <algorithm>

#include <docalc/base/text.hpp>
#include <docalc/render/formula_text.hpp>

namespace docalc {
namespace {

/// Cuts at the spaces that stand outside quotes and, unless `inside_terms`, outside terms and indices.
std::vector<std::string_view> pieces(std::string_view formula, bool inside_terms) {
  std::vector<std::string_view> found;
  std::size_t start = 0;
  std::size_t depth = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < formula.size(); ++i) {
    const char byte = formula[i];
    if (quoted && byte == '\\') {
      ++i;
    } else if (quoted || byte == '"') {
      quoted = quoted != (byte == '"');
    } else if (byte == '[' || byte == '{' ||
               (byte == '(' && (depth > 0 || (i > 0 && formula[i - 1] == 'P')))) {
      ++depth;
    } else if (depth > 0 && (byte == ']' || byte == '}' || byte == ')')) {
      --depth;
    } else if (byte == ' ' && (depth == 0 || inside_terms)) {
      found.push_back(formula.substr(start, i - start));
      start = i + 1;
    }
  }
  found.push_back(formula.substr(start));
  return found;
}

}  // namespace

std::string formula_lines(const std::string& lead, std::string_view formula,
                          const std::vector<std::string>& marked, const Style& style) {
  const std::size_t indent = display_width(lead) + 2;
  std::string text = lead;
  std::size_t column = display_width(lead);
  bool first = true;
  for (const std::string_view piece : pieces(formula, false)) {
    const bool changed = std::ranges::any_of(
        marked, [&](const std::string& part) { return piece.find(part) != std::string_view::npos; });
    for (const std::string_view word :
         indent + display_width(piece) > style.width ? pieces(piece, true) : std::vector{piece}) {
      if (!first && column + 1 + display_width(word) > style.width) {
        text.append("\n").append(indent, ' ');
        column = indent;
      } else if (!first) {
        text += ' ';
        ++column;
      }
      text += changed ? style.paint(Ink::changed, word) : std::string(word);
      column += display_width(word);
      first = false;
    }
  }
  return text;
}

}  // namespace docalc
