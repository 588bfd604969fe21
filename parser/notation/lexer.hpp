#pragma once

#include <deque>

#include <docalc/parser/notation/names.hpp>
#include <docalc/parser/notation/token.hpp>

namespace docalc::notation {

/// Cuts characters into tokens, and gives Unicode's signs their one spelling. LaTeX's commands are tokens of
/// their own here, without the backslash.
class Lexer {
 public:
  /// The names must outlive it.
  Lexer(const Place& place, const Names& names);

  Token next();
  /// The text that has not been read.
  std::string_view rest() const { return text_.substr(at_); }
  void skip(std::size_t bytes);

 private:
  void scan();
  Lead skip_space();
  void add(Token::Kind kind, std::string text, std::size_t length);
  bool quotation();
  bool name();
  bool sign();
  void command();
  void small_characters();
  void number();
  void word();

  std::string_view text_;  ///< From the start of the source to the end of the place.
  std::size_t at_;
  std::size_t column_;
  const Names& names_;
  std::deque<Token> ready_;
};

}  // namespace docalc::notation
