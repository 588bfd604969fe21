#pragma once

#include <docalc/parser/notation/token.hpp>

namespace docalc::notation {

/// Collects tokens, and gives each the line and column that it would be displayed at. In mathematics these
/// come from \\, & and \quad, and not from the lines of the source.
class Layout {
 public:
  void add(Token token);
  /// Matches the brackets.
  Tokens finish() &&;

  const Token& last() const { return tokens_.empty() ? none_ : tokens_.back(); }
  void respell_last(std::string text);
  /// What the next token will have.
  Lead lead() const { return lead_; }
  bool in_math() const { return math_ > 0; }
  bool in_brackets() const { return brackets_ > 0; }
  bool in_text() const { return !outer_.empty(); }
  bool in_comment() const { return in_comment_; }

  /// Takes note of the white space before a token of the source, whether or not that is added.
  void pass(Lead lead);
  void join() { lead_ = Lead::joined; }
  void gap();
  void alignment();
  void row();
  void paragraph() { lead_ = Lead::paragraph; }

  /// Mathematics starts or ends, so that `depth` delimiters are open. A display is a line of its own.
  void set_math(std::size_t depth, const Token& origin, bool display);
  void dollar(const Token& sign);
  void begin_environment(const Token& origin);
  void end_environment(const Token& origin);
  /// Text within mathematics.
  void open_text(const Token& origin, bool is_row);
  void close_text(const Token& origin);
  /// A comment may give a reason, but holds no step. It ends with its line.
  void open_comment(const Token& origin);

 private:
  /// The mathematics that some text stands in.
  struct Outer {
    std::size_t math;
    bool in_dollars;
    bool is_row;
  };

  void close_comment();
  bool rejoins_remark();

  TokenList tokens_;
  Token none_;
  Lead lead_ = Lead::paragraph;
  std::size_t column_ = 0;
  std::size_t math_ = 0;
  std::size_t brackets_ = 0;
  std::size_t scripts_ = 0;
  bool in_dollars_ = false;
  bool in_comment_ = false;
  std::vector<Outer> outer_;
};

}  // namespace docalc::notation
