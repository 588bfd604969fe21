#include <docalc/base/interrupt.hpp>
#include <docalc/base/text.hpp>
#include <docalc/parser/notation/commands.hpp>
#include <docalc/parser/notation/macros.hpp>
#include <docalc/parser/notation/tokenize.hpp>

namespace docalc::notation {
namespace {

using Kind = Token::Kind;
using Role = Meaning::Role;

/// Commands that the tokenizer puts back for itself. No text can spell them.
constexpr std::string_view end_of_script = "end of script";
constexpr std::string_view end_of_text = "end of text";

Token made(Kind kind, std::string_view text, const Token& origin) {
  return {kind, std::string(text), origin.span};
}

void append(TokenList& list, TokenList more) { std::ranges::move(more, std::back_inserter(list)); }

class Tokenizer {
 public:
  Tokenizer(const Place& place, const Names& names)
      : source_(place.source), names_(names), stream_(place, names) {
    out_.reserve(place.text().size() / 2);
    const std::string name = case_folded(source_.name());
    is_markdown_ = name.ends_with(".md") || name.ends_with(".markdown") || name.ends_with(".rmd") ||
                   name.ends_with(".qmd");
    is_latex_ = name.ends_with(".tex") || place.text().find("\\documentclass") != std::string_view::npos;
  }

  TokenList run() && {
    while (true) {
      stream_.set_percent_comments(is_latex_ || math_ > 0);
      Token token = stream_.next();
      if (token.is(Kind::end)) break;
      note_lead(token);
      if (token.is(Kind::command)) {
        command(std::move(token));
      } else {
        character(std::move(token));
      }
    }
    end_remark();
    return std::move(out_);
  }

 private:
  void note_lead(const Token& token) {
    if (token.starts_line()) {
      checkpoint();
      end_remark();
    }
    // No formula has an empty line in it, so a stray dollar sign does no harm beyond its paragraph.
    if (token.lead == Lead::paragraph && in_dollars_ && math_ == 1) math_ = 0, in_dollars_ = false;
    const bool flows = math_ > 0 || !outer_.empty();
    lead_ = std::max(lead_, flows ? std::min(token.lead, Lead::space) : token.lead);
  }

  void emit(Token token) {
    if (token.is("⫫") && last().is("⫫")) return;
    if (token.is("$") && rejoins_remark()) return;
    if (token.is("=") && last().is("not") && last().is(Kind::sign)) token.text = "≠";
    if (token.is("=") && in_remark_) token.text = "≠";
    token.lead = out_.empty() ? Lead::paragraph : std::exchange(lead_, Lead::joined);
    token.in_math = math_ > 0;
    if (token.in_math) token.column = column_;
    if (token.starts_line() && math_ == 0) depth_ = 0;
    if (token.is_round_or_square()) ++depth_;
    if (token.is_any({")", "]"}) && depth_ > 0) --depth_;
    out_.push_back(std::move(token));
    lead_ = Lead::joined;
  }
  void emit(Kind kind, std::string_view text, const Token& origin) {
    Token token = made(kind, text, origin);
    token.column = origin.column;
    if (token.is_name()) token.variable = names_.find(text);
    emit(std::move(token));
  }
  /// Mathematics in a remark that is broken over two rows is one piece.
  bool rejoins_remark() {
    const std::size_t size = out_.size();
    if (size < 3 || !out_[size - 3].is("$") || !out_[size - 2].is("»") || !last().is("«")) return false;
    out_.resize(size - 3);
    return true;
  }
  const Token& last() const { return out_.empty() ? none_ : out_.back(); }
  bool after_sum() const { return last().is_any({"∑", "∫", "sum", "Sum", "SUM"}); }

  void character(Token token) {
    if (token.is(Kind::word)) return word(std::move(token));
    if (token.is("$"))
      return source_.text(token.span).starts_with('=') ? emit(std::move(token)) : dollar(token);
    if (token.is("`") || token.is("**")) return emit(Kind::sign, "$", token);
    if (token.is_script()) return script(token);
    if (token.is("{") || token.is("}")) return brace(token);

    if (token.is("#") && math_ == 0 && !is_latex_ && !in_remark_) return remark(token);
    if (token.is("&") &&
        (math_ > 0 || lead_ >= Lead::line || stream_.peek().is_any({"=", "&"}) || last().is("=")))
      return alignment();
    if (token.is("<br>")) return row();
    if (token.is("~") || (token.is(">") && is_markdown_ && lead_ >= Lead::line)) return;
    // A full stop that is spaced alike on both sides is a product's dot.
    if (token.is(".") && last().is_any({")", "]"}) && is_term_head(stream_.peek().text) &&
        stream_.peek().lead == token.lead && !token.starts_line()) {
      token.text = "*";
    }
    emit(std::move(token));
  }

  /// Splits the y from the P of yP(y), and a summed z from that of \sum_zP(z).
  std::optional<Token> cut_head(Token& token) {
    if (token.variable || !token.is(Kind::word) || is_term_head(token.text)) return std::nullopt;
    for (const std::string_view head : {"Pr", "P", "p", "E"}) {
      if (!token.text.ends_with(head)) continue;
      const std::string front = token.text.substr(0, token.text.size() - head.size());
      if (!names_.find(front)) continue;
      token.text = front;
      token.variable = names_.find(front);
      return made(Kind::word, head, token);
    }
    return std::nullopt;
  }

  void word(Token token) {
    if (math_ > 0 || after_sum() || last().is("}")) {
      if (auto head = cut_head(token)) stream_.put_back({*std::move(head)});
    }
    const bool is_sum =
        token.is_any({"sum", "Sum", "SUM"}) && !token.variable &&
        (stream_.peek().is_any({"_", "[", "("}) ? stream_.peek().lead == Lead::joined
                                                : last().is("=") && is_term_head(stream_.peek().text));
    if (is_sum) return emit(Kind::sign, "∑", token);
    if (token.is("o") && last().is("d") && stream_.peek().is("(")) {
      out_.back().text = "do";
      out_.back().variable.reset();
      return;
    }
    emit(std::move(token));
  }

  void dollar(const Token& token) {
    in_dollars_ = math_ == 0;
    set_math(in_dollars_ ? 1 : 0, token, token.span.end - token.span.begin > 1);
  }

  /// Mathematics starts or ends. A display is a line of its own.
  void set_math(std::size_t depth, const Token& token, bool display) {
    if (display && depth > math_) row();
    emit(Kind::sign, "$", token);
    if (display && depth < math_) row();
    math_ = depth;
  }

  void row() {
    lead_ = std::max(lead_, Lead::line);
    column_ = 0;
  }

  void alignment() {
    if (column_ > 0) lead_ = std::max(lead_, Lead::gap);
    ++column_;
  }

  /// Braces only group in LaTeX. In plain text they are brackets.
  void brace(const Token& token) {
    if (token.is("{"))
      braces_.push_back(math_ == 0 && !is_latex_ && !last().is(Kind::command) && depth_ == 0 &&
                        !stream_.peek().is(Kind::command) && !stream_.peek().is("="));
    if (braces_.empty()) return;
    if (braces_.back()) emit(token.kind, token.is("{") ? "(" : ")", token);
    if (token.is("}")) braces_.pop_back();
  }

  /// A remark after # may give a reason, but holds no step. On a line of its own it says nothing, unless it
  /// is a heading of Markdown.
  void remark(const Token& token) {
    const bool own_line = lead_ >= Lead::line || out_.empty();
    if (is_markdown_ && (own_line || token.lead == Lead::joined || stream_.peek().lead == Lead::joined))
      return;
    if (token.lead == Lead::joined && last().is(":")) return;  // An address on the web.
    if (own_line) return stream_.skip_past("\n");
    emit(Kind::open, "«", token);
    in_remark_ = true;
  }

  void end_remark() {
    if (std::exchange(in_remark_, false)) out_.push_back(made(Kind::close, "»", last()));
  }

  void script(const Token& token) {
    const Token& next = stream_.peek();
    const bool is_emphasis =
        math_ == 0 && (lead_ != Lead::joined || next.lead != Lead::joined) && !next.is("{");
    if (is_emphasis || next.is(Kind::end)) return;
    TokenList content = next.is(Kind::open) ? stream_.group() : bare_script();
    lead_ = Lead::joined;
    emit(token);
    emit(Kind::open, "{", token);
    content.push_back(made(Kind::command, end_of_script, content.empty() ? token : content.back()));
    stream_.put_back(std::move(content));
  }

  TokenList bare_script() {
    TokenList content{stream_.next()};
    if (auto head = cut_head(content.front())) stream_.put_back({*std::move(head)});
    if (content.front().is(Kind::command) && stream_.peek().is("{")) {
      content.push_back(stream_.peek());
      append(content, stream_.group());
      content.push_back(made(Kind::close, "}", content.back()));
    }
    const auto continues = [&](const Token& next) {
      if (next.lead != Lead::joined) return false;
      if (next.is("'")) return content.front().variable.has_value() || after_sum();
      if (next.is(",")) return after_sum();
      return content.back().is_any({",", "‾", "▁", "↪"}) || next.is_any({"‾", "▁"});
    };
    while (continues(stream_.peek())) content.push_back(stream_.next());
    return content;
  }

  void command(Token token) {
    if (token.text == end_of_script) return emit(Kind::close, "}", token);
    if (token.text == end_of_text) return end_text(token);
    if (stream_.expand(token)) return;
    if (token.text == "(" || token.text == "[") return set_math(1, token, token.text == "[");
    if (token.text == ")" || token.text == "]") return set_math(0, token, token.text == "]");
    if (token.text == "iffalse") return stream_.skip_past("\\fi");
    if (const auto meaning = meaning_of(token.text)) return obey(token, *meaning);
    if (const std::string_view letter = greek_letter(token.text); !letter.empty())
      return emit(Kind::word, letter, token);
    if (token.text == "ell") return emit(Kind::word, "l", token);
    if (is_term_head(token.text) || case_folded(token.text) == "do")
      return emit(Kind::word, token.text, token);
    emit(std::move(token));
  }

  void obey(const Token& token, const Meaning& meaning) {
    const bool takes_star = meaning.role == Role::hidden || meaning.role == Role::font ||
                            meaning.role == Role::text || meaning.role == Role::row;
    if (takes_star && stream_.peek().is("*") && stream_.peek().lead == Lead::joined) stream_.next();
    switch (meaning.role) {
      case Role::sign:
        return sign(token, meaning.text);
      case Role::nothing:
        if (token.text.ends_with("kern") || token.text.ends_with("skip")) skip_length();
        return;
      case Role::hidden:
      case Role::coloured:
        stream_.option();
        stream_.argument();
        if (token.text == "hspace" || token.text == "phantom" || token.text == "hphantom") gap();
        return;
      case Role::wrapper:
        stream_.option();
        return;
      case Role::font:
      case Role::text:
        return styled(token, meaning);
      case Role::accent:
        return accent(token, meaning.text);
      case Role::fraction:
        return fraction(token);
      case Role::annotated:
        return annotated(token);
      case Role::braced:
        return without_label();
      case Role::delimiter:
        if (stream_.peek().is(".")) stream_.next();
        return;
      case Role::gap:
        return gap();
      case Role::row:
        if (stream_.peek().lead == Lead::joined) stream_.option();
        return in_script() ? void() : row();
      case Role::item:
        lead_ = Lead::paragraph;
        return;
      case Role::definition:
        return stream_.define(token);
      case Role::environment:
        return environment(token);
    }
  }

  /// A row of \substack is no line of the text.
  bool in_script() const {
    const auto brace = std::find_if(out_.rbegin(), out_.rend(), [](const Token& token) {
      return token.is("{") || token.is("}") || token.starts_line();
    });
    return last().is(",") && brace != out_.rend() && brace->is("{");
  }

  void gap() {
    lead_ = std::max(lead_, Lead::gap);
    column_ += 2;
  }

  void sign(const Token& token, std::string_view text) {
    if (text == "_") return script(made(Kind::sign, text, token));
    emit(text == "(" || text == "["   ? Kind::open
         : text == ")" || text == "]" ? Kind::close
                                      : Kind::sign,
         text, token);
  }

  /// Passes over -6.5mu, which may be joined to the word after it.
  void skip_length() {
    while (stream_.peek().is_any({"-", "."}) || stream_.peek().is(Kind::number)) stream_.next();
    if (!stream_.peek().is(Kind::word)) return;
    Token unit = stream_.next();
    unit.text.erase(0, 2);
    unit.variable = names_.find(unit.text);
    if (!unit.text.empty()) stream_.put_back({std::move(unit)});
  }

  /// The characters that some tokens print.
  std::string spelt(const TokenList& tokens) const {
    std::string text;
    for (const Token& token : tokens) {
      if (token.lead != Lead::joined && !text.empty()) text += ' ';
      if (token.is(Kind::command)) {
        text += text_character(token.text);
      } else if (!token.is("{") && !token.is("}")) {
        // A macro's body has the span of its use.
        const std::string_view typed = source_.text(token.span);
        text += typed.starts_with('\\') ? std::string_view(token.text) : typed;
      }
    }
    return text;
  }

  /// A name or a value in a font is one word. Other text within mathematics is a remark.
  void styled(Token token, const Meaning& meaning) {
    TokenList content = stream_.argument();
    if (content.empty()) return;
    const std::string text(trimmed(spelt(content)));
    const Token origin{.span = {token.span.begin, std::max(token.span.end, content.back().span.end)},
                       .column = token.column};
    const bool is_tag = token.text == "tag";
    if (!is_tag && (names_.find(text) || is_term_head(text) || text == "do"))
      return emit(Kind::word, text, origin);
    if (meaning.role == Role::text && depth_ > 0 && last().is("=")) return emit(Kind::quoted, text, origin);
    if (meaning.role == Role::text && (math_ > 0 || is_tag || !outer_.empty())) {
      if (!meaning.text.empty()) row();
      emit(Kind::open, "«", token);
      outer_.push_back({std::exchange(math_, 0), in_dollars_, !meaning.text.empty()});
      content.push_back(made(Kind::command, end_of_text, content.back()));
    }
    stream_.put_back(std::move(content));
  }

  void end_text(const Token& token) {
    emit(Kind::close, "»", token);
    math_ = outer_.back().math;
    in_dollars_ = outer_.back().in_dollars;
    if (outer_.back().is_row) row();
    outer_.pop_back();
  }

  void accent(const Token& token, std::string_view mark) {
    TokenList content = stream_.argument();
    if (math_ > 0 || !is_latex_) emit(Kind::sign, mark, token);
    if (mark != "↪" && last().is(mark)) {
      emit(Kind::open, "{", token);
      content.push_back(made(Kind::command, end_of_script, token));
    }
    stream_.put_back(std::move(content));
  }

  void fraction(const Token& token) {
    const Token open = made(Kind::open, "(", token);
    TokenList tokens{open};
    for (const bool is_top : {true, false}) {
      tokens.push_back(open);
      append(tokens, stream_.argument());
      tokens.push_back(made(Kind::close, ")", tokens.back()));
      tokens.push_back(made(is_top ? Kind::sign : Kind::close, is_top ? "/" : ")", tokens.back()));
    }
    stream_.put_back(std::move(tokens));
  }

  void annotated(const Token& token) {
    TokenList remark = stream_.argument();
    TokenList tokens = stream_.argument();
    if (!tokens.empty() && tokens.back().is("=")) {
      append(tokens, {made(Kind::command, "tag", token), made(Kind::open, "{", token)});
      append(tokens, std::move(remark));
      tokens.push_back(made(Kind::close, "}", token));
    }
    stream_.put_back(std::move(tokens));
  }

  void without_label() {
    TokenList content = stream_.argument();
    if (stream_.peek().is_script()) {
      stream_.next();
      stream_.peek().is("{") ? stream_.group() : bare_script();
    }
    stream_.put_back(std::move(content));
  }

  void environment(const Token& token) {
    const std::string name = spelt(stream_.argument());
    const Environment kind = environment_named(name);
    const bool begins = token.text == "begin";
    if (kind == Environment::skipped || (name == "document" && !begins)) {
      if (begins || name == "document") stream_.skip_past("\\end{" + name + "}");
    } else if (kind == Environment::prose) {
      lead_ = Lead::paragraph;
    } else if (begins) {
      if (stream_.peek().lead == Lead::joined && name.ends_with("ed")) stream_.option();
      if (kind == Environment::math_with_columns) stream_.argument();
      if (last().is("="))
        ++math_;
      else
        set_math(math_ + 1, token, true);
    } else if (math_ > 0) {
      set_math(math_ - 1, token, true);
    }
  }

  /// The mathematics that some text stands in.
  struct Outer {
    std::size_t math;
    bool in_dollars;
    bool is_row;
  };

  Source source_;
  const Names& names_;
  MacroStream stream_;
  bool is_markdown_;
  bool is_latex_;

  TokenList out_;
  Token none_;
  Lead lead_ = Lead::joined;  ///< Of the next token that is emitted.
  std::size_t column_ = 0;    ///< In a row of mathematics, counted in & and \quad.
  std::size_t math_ = 0;      ///< How many delimiters of mathematics are open.
  std::size_t depth_ = 0;     ///< How many brackets are.
  bool in_dollars_ = false;
  bool in_remark_ = false;
  std::vector<bool> braces_;  ///< For each open one, whether it is a bracket.
  std::vector<Outer> outer_;
};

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

Tokens tokenize(const Place& place, const Names& names) {
  TokenList tokens = Tokenizer(place, names).run();
  match_brackets(tokens);
  return Tokens(std::move(tokens));
}

bool is_term_head(std::string_view word) {
  return word == "P" || word == "p" || word == "Pr" || word == "pr" || word == "Prob" || word == "E" ||
         word == "f";
}

}  // namespace docalc::notation
