#include <algorithm>
#include <array>

#include <docalc/base/error.hpp>
#include <docalc/base/text.hpp>
#include <docalc/render/style.hpp>
#include <fmt/format.h>

namespace docalc {
namespace {

constexpr std::array<std::string_view, 11> format_names = {
    "text", "json", "latex", "markdown", "html", "proof", "svg", "tikz", "dot", "dagitty", "csv"};

}  // namespace

std::string_view name_of(Format format) { return format_names.at(static_cast<std::size_t>(format)); }

Format format_named(std::string_view name) {
  const auto* const found = std::ranges::find(format_names, name);
  if (found == format_names.end()) {
    throw InputError(fmt::format("there is no format {}", name),
                     fmt::format("The formats are {}.", fmt::join(format_names, ", ")));
  }
  return static_cast<Format>(found - format_names.begin());
}

std::string Style::paint(Ink ink, std::string_view text) const {
  constexpr std::array codes = {"1", "2", "1;32", "1;31", "1;33", "36"};
  return colour ? fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<std::size_t>(ink)), text)
                : std::string(text);
}

std::string Style::wrap(std::string_view words, std::size_t indent) const {
  std::string lines(indent, ' ');
  std::size_t column = indent;
  while (!words.empty()) {
    const std::string_view word = words.substr(0, words.find(' '));
    words.remove_prefix(std::min(words.size(), word.size() + 1));
    if (column > indent && column + 1 + display_width(word) > width) {
      lines.append("\n").append(indent, ' ');
      column = indent;
    } else if (column > indent) {
      lines += ' ';
      ++column;
    }
    lines += word;
    column += display_width(word);
  }
  return lines + '\n';
}

}  // namespace docalc
