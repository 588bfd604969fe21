#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <docalc/base/source.hpp>
#include <docalc/graph/node_set.hpp>

/// Reads mathematics as people type it. Plain text, Unicode, Markdown and LaTeX become one kind of token;
/// formulas are then picked out of the prose, and rewritten into the plain grammar of parser/syntax.hpp.
namespace docalc::notation {

/// What stands between a token and the one before it.
enum class Lead : std::uint8_t {
  joined,
  space,
  gap,  ///< A wide space within a line, such as \quad.
  line,
  paragraph,
};

/// Each sign has one spelling here. Those that are not ASCII are ∑ ∫ ⫫ ≈ ≠ → ∈, ↪ before a variable with a
/// hat, ‾ and ▁ before one with a line above or below, and $ where a formula must end. Scripts are always in
/// braces, and « » enclose text within mathematics.
struct Token {
  enum class Kind : std::uint8_t { word, quoted, number, sign, open, close, command, end };
  static constexpr std::size_t unmatched = SIZE_MAX;

  Kind kind = Kind::end;
  std::string text;
  Span span;
  Lead lead = Lead::joined;
  std::size_t column = 0;  ///< How far right it is displayed, for telling a wrapped line from a new one.
  bool in_math = false;    ///< Between LaTeX's delimiters.
  std::optional<Node> variable;     ///< What it names, if it is a word or quoted.
  std::size_t partner = unmatched;  ///< The index of the other bracket.

  bool is(Kind wanted) const { return kind == wanted; }
  /// A word, sign or bracket with this text.
  bool is(std::string_view wanted) const {
    return text == wanted && kind != Kind::quoted && kind != Kind::command;
  }
  bool is_any(std::initializer_list<std::string_view> wanted) const {
    return std::ranges::any_of(wanted, [&](std::string_view one) { return is(one); });
  }
  bool is_name() const { return kind == Kind::word || kind == Kind::quoted; }
  bool is_script() const { return is("_") || is("^"); }
  bool is_operator() const { return is_any({"+", "-", "*", "/"}); }
  bool is_round_or_square() const { return is("(") || is("["); }
  bool starts_line() const { return lead >= Lead::line; }
};

using TokenList = std::vector<Token>;

/// Indices of tokens, without the last.
struct Range {
  std::size_t begin = 0;
  std::size_t end = 0;

  bool empty() const { return begin >= end; }
};

/// A text's tokens. Any index out of range gives a token of the kind `end`, which starts a paragraph.
class Tokens {
 public:
  explicit Tokens(std::vector<Token> list) : list_(std::move(list)) {}

  const Token& operator[](std::size_t index) const { return index < list_.size() ? list_[index] : end_; }
  std::size_t size() const { return list_.size(); }
  /// The index after the token, or after the whole group if it opens one.
  std::size_t after(std::size_t index) const {
    const Token& token = (*this)[index];
    return (token.is(Token::Kind::open) && token.partner != Token::unmatched ? token.partner : index) + 1;
  }
  /// What stands in the group that opens here.
  Range inside(std::size_t open) const { return {open + 1, after(open) - 1}; }
  Span span(Range range) const {
    const std::size_t begin = (*this)[range.begin].span.begin;
    return {begin, std::max(begin, (*this)[range.end - 1].span.end)};
  }

 private:
  std::vector<Token> list_;
  Token end_{.lead = Lead::paragraph};
};

}  // namespace docalc::notation
