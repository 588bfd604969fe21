#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace docalc {

enum class Format : std::uint8_t { text, json, latex, markdown, html, proof, svg, tikz, dot, dagitty, csv };

std::string_view name_of(Format format);
/// Throws InputError for a word that names none.
Format format_named(std::string_view name);

/// The formats that a file of this name is meant to hold, the likeliest first. None for an unknown suffix.
std::vector<Format> formats_of_file(std::string_view name);
/// ".tex"
std::string_view suffix_of(Format format);

/// How much of a derivation is shown.
enum class Detail : std::uint8_t {
  brief,  ///< The formula alone.
  paper,  ///< Runs of like steps are joined into one line.
  full,
};

enum class Ink : std::uint8_t { strong, faint, good, bad, doubtful, changed };

/// The conventions of typeset formulas.
struct Notation {
  /// Y_a, Y^a or Y(a).
  enum class Worlds : std::uint8_t { subscript, superscript, brackets };

  Worlds worlds = Worlds::subscript;
  bool starred = false;  ///< P* is the target population, and S=1 a sample, as in the papers.
};

/// How results are laid out. Nothing in it changes what they say.
struct Style {
  std::size_t width = 100;  ///< Columns of text.
  std::size_t ems = 46;     ///< The width at which HTML breaks a formula.
  bool colour = false;
  Detail detail = Detail::full;
  bool fragment = false;      ///< LaTeX or HTML to paste into a document, not a whole one.
  bool cut_graphs = false;    ///< LaTeX draws the cut graph beside each rule.
  bool beside_graph = false;  ///< The reader has the graph in sight, as at a terminal.
  Notation notation;

  /// The text between a terminal's colour codes, if colour is on.
  std::string paint(Ink ink, std::string_view text) const;
  /// The words in lines of at most `width` columns where they allow it, each indented and ended.
  std::string wrap(std::string_view words, std::size_t indent = 0) const;
};

/// The columns that the text takes on a terminal, in which its colour codes take none.
std::size_t columns_of(std::string_view painted);
/// The lines of the text, without their ends.
std::vector<std::string_view> lines_in(std::string_view text);

/// A printed formula after its lead, in lines that fit the width. It breaks before =, +, - and sums where it
/// can, else between factors, and inside a term as a last resort. The marked parts are coloured. There is no
/// final line break.
std::string formula_lines(const std::string& lead, std::string_view formula,
                          const std::vector<std::string>& marked, const Style& style);

}  // namespace docalc
