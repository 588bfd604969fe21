#include <docalc/base/interrupt.hpp>
#include <docalc/parser/notation/layout.hpp>

namespace docalc::notation {
namespace {

using Kind = Token::Kind;

Token made(Kind kind, std::string text, const Token& origin) {
  return {kind, std::move(text), origin.span, Lead::joined, origin.column};
}

/// Round and square brackets may close each other, as people mistype them; no bracket outlasts its paragraph.
void match_brackets(TokenList& tokens) {
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].lead == Lead::paragraph) open.clear();
    if (tokens[i].is(Kind::open)) open.push_back(i);
    if (!tokens[i].is(Kind::close)) continue;
    const bool is_typed = tokens[i].is_any({")", "]"});
    while (!is_typed && !open.empty() && tokens[open.back()].is_round_or_square()) open.pop_back();
    if (open.empty() || (is_typed && !tokens[open.back()].is_round_or_square())) continue;
    tokens[i].partner = open.back();
    tokens[open.back()].partner = i;
    open.pop_back();
  }
}

}  // namespace

void Layout::add(Token token) {
  if ((token.is("⫫") && last().is("⫫")) || (token.is("$") && rejoins_remark())) return;
  if (token.is("=") && (in_comment_ || (last().is("not") && last().is(Kind::sign)))) token.text = "≠";
  token.lead = std::exchange(lead_, Lead::joined);
  token.in_math = in_math();
  if (token.in_math) token.column = column_;
  if (token.starts_line() && !in_math()) brackets_ = 0;
  if (token.is(Kind::open) && !token.is("«")) ++(token.is("{") ? scripts_ : brackets_);
  if (std::size_t& open = token.is("}") ? scripts_ : brackets_;
      token.is(Kind::close) && !token.is("»") && open > 0)
    --open;
  tokens_.push_back(std::move(token));
}

/// Mathematics in a remark that is broken over two rows is one piece.
bool Layout::rejoins_remark() {
  const std::size_t size = tokens_.size();
  if (size < 3 || !tokens_[size - 3].is("$") || !tokens_[size - 2].is("»") || !last().is("«")) return false;
  tokens_.resize(size - 3);
  return true;
}

Tokens Layout::finish() && {
  close_comment();
  match_brackets(tokens_);
  return Tokens(std::move(tokens_));
}

void Layout::respell_last(std::string text) {
  tokens_.back().text = std::move(text);
  tokens_.back().variable.reset();
}

void Layout::pass(Lead lead) {
  if (lead >= Lead::line) {
    checkpoint();
    close_comment();
  }
  // No formula has an empty line in it, so a stray dollar sign does no harm beyond its paragraph.
  if (lead == Lead::paragraph && in_dollars_ && math_ == 1) {
    math_ = 0;
    in_dollars_ = false;
  }
  lead_ = std::max(lead_, in_math() || in_text() ? std::min(lead, Lead::space) : lead);
}

void Layout::gap() {
  lead_ = std::max(lead_, Lead::gap);
  column_ += 2;
}

void Layout::alignment() {
  if (column_ > 0) lead_ = std::max(lead_, Lead::gap);
  ++column_;
}

void Layout::row() {
  if (scripts_ > 0) return;  // A row of \substack is no line of the text.
  lead_ = std::max(lead_, Lead::line);
  column_ = 0;
}

void Layout::set_math(std::size_t depth, const Token& origin, bool display) {
  if (display && depth > math_) row();
  add(made(Kind::sign, "$", origin));
  if (display && depth < math_) row();
  math_ = depth;
}

void Layout::dollar(const Token& sign) {
  in_dollars_ = !in_math();
  set_math(in_dollars_ ? 1 : 0, sign, sign.span.end - sign.span.begin > 1);
}

void Layout::begin_environment(const Token& origin) { set_math(math_ + 1, origin, !last().is("=")); }

void Layout::end_environment(const Token& origin) {
  if (in_math()) set_math(math_ - 1, origin, true);
}

void Layout::open_text(const Token& origin, bool is_row) {
  if (is_row) row();
  add(made(Kind::open, "«", origin));
  outer_.push_back({std::exchange(math_, 0), in_dollars_, is_row});
}

void Layout::close_text(const Token& origin) {
  if (!in_text()) return;
  add(made(Kind::close, "»", origin));
  math_ = outer_.back().math;
  in_dollars_ = outer_.back().in_dollars;
  if (outer_.back().is_row) row();
  outer_.pop_back();
}

void Layout::open_comment(const Token& origin) {
  add(made(Kind::open, "«", origin));
  in_comment_ = true;
}

void Layout::close_comment() {
  if (std::exchange(in_comment_, false)) tokens_.push_back(made(Kind::close, "»", last()));
}

}  // namespace docalc::notation
