#include <algorithm>
#include <cmath>
#include <map>

#include <docalc/parser/dagitty.hpp>
#include <docalc/parser/lexemes.hpp>

namespace docalc {
namespace {

using namespace lexemes;
using Handle = GraphBuilder::Handle;

enum class Arrow : std::uint8_t { right, left, both, none, circle };

struct Attribute {
  std::string key;
  std::optional<std::string> value;
  Span span;
};

/// A chain such as `A -> {B C} <- D [attributes]`, whose operands are ranges of the nodes mentioned so far.
struct Statement {
  std::size_t first_mention;
  std::size_t first_join;
};

struct Join {
  Arrow arrow;
  Span span;
  std::size_t right_mention;  ///< Where the operand after the arrow starts.
};

class StatementReader : public Reader {
 public:
  StatementReader(const Source& text, GraphBuilder& builder) : Reader{text}, builder_(builder) {}

  void begin_statement() { open_.push_back({mentions_.size(), joins_.size()}); }
  void mention(std::string_view name, Span where) { mentions_.push_back(builder_.node(name, where)); }
  void join(Arrow arrow, Span where) {
    if (arrow == Arrow::circle) {
      refuse(where, "this edge of a partial ancestral graph has an end that is not known",
             "Write -> or <- for a cause, and <-> for a hidden common cause.");
    }
    joins_.push_back({arrow, where, mentions_.size()});
  }
  void end_statement();
  void comma(Span where) { comma_ = where; }

  std::vector<Attribute> attributes;

 private:
  std::vector<Handle> operand(std::size_t begin, std::size_t end) const;
  void connect(Handle left, const Join& join, Handle right, std::optional<Point> bend);
  void describe(Handle node, const Attribute& attribute);
  Point position(const Attribute& attribute) const;

  GraphBuilder& builder_;
  std::vector<Handle> mentions_;
  std::vector<Join> joins_;
  std::vector<Statement> open_;
  std::optional<Span> comma_;
  bool last_was_lone_ = false;
  bool last_had_edges_ = false;
};

std::vector<Handle> StatementReader::operand(std::size_t begin, std::size_t end) const {
  std::vector<Handle> nodes(mentions_.data() + begin, mentions_.data() + end);
  std::ranges::sort(nodes);
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  return nodes;
}

void StatementReader::end_statement() {
  const Statement statement = open_.back();
  open_.pop_back();
  const bool has_edges = joins_.size() > statement.first_join;
  const bool lone = !has_edges && attributes.empty();
  if (comma_ && ((lone && last_had_edges_) || (has_edges && last_was_lone_))) {
    refuse(*comma_, "this comma could part two statements or list the ends of one edge",
           "Write {A B} -> C for several ends, or a semicolon between statements.");
  }
  comma_.reset();
  last_was_lone_ = lone;
  last_had_edges_ = has_edges;

  std::optional<Point> bend;
  for (const Attribute& attribute : attributes) {
    if (has_edges && attribute.key == "pos") bend = position(attribute);
    if (has_edges) continue;
    for (const Handle node : operand(statement.first_mention, mentions_.size())) describe(node, attribute);
  }
  std::size_t left = statement.first_mention;
  for (std::size_t i = statement.first_join; i < joins_.size(); ++i) {
    const std::size_t right = joins_[i].right_mention;
    const std::size_t end = i + 1 < joins_.size() ? joins_[i + 1].right_mention : mentions_.size();
    if (right - left == 1 && end - right == 1) {
      connect(mentions_[left], joins_[i], mentions_[right], bend);
    } else {
      const std::vector<Handle> rights = operand(right, end);
      for (const Handle a : operand(left, right)) {
        for (const Handle b : rights) connect(a, joins_[i], b, bend);
      }
    }
    left = right;
  }
  joins_.resize(statement.first_join);
  attributes.clear();
  if (open_.empty()) mentions_.clear();
}

void StatementReader::connect(Handle left, const Join& join, Handle right, std::optional<Point> bend) {
  if (join.arrow == Arrow::left) std::swap(left, right);
  const Link link = join.arrow == Arrow::both   ? Link::bidirected
                    : join.arrow == Arrow::none ? Link::undirected
                                                : Link::directed;
  builder_.edge(left, link, right, join.span, bend);
}

void StatementReader::describe(Handle node, const Attribute& attribute) {
  static const std::map<std::string, Role> roles = {
      {"exposure", Role::exposure},  {"source", Role::exposure},
      {"e", Role::exposure},         {"outcome", Role::outcome},
      {"target", Role::outcome},     {"o", Role::outcome},
      {"adjusted", Role::adjusted},  {"a", Role::adjusted},
      {"latent", Role::latent},      {"unobserved", Role::latent},
      {"l", Role::latent},           {"u", Role::latent},
      {"selected", Role::selection}, {"selection", Role::selection},
      {"s", Role::selection},        {"transport", Role::transport}};
  if (const auto role = roles.find(attribute.key); role != roles.end()) {
    const std::string value = case_folded(attribute.value.value_or(""));
    if (value != "0" && value != "false" && value != "no") builder_.mark(node, role->second);
  } else if (attribute.key == "pos") {
    builder_.place(node, position(attribute));
  } else if (attribute.key == "label") {
    builder_.label(node, attribute.value.value_or(""));
  } else if (!attribute.value) {
    // Passing over a misspelt [latent] would give a wrong answer.
    std::vector<std::string> words;
    for (const auto& [word, unused] : roles) words.push_back(word);
    const auto near = nearest_word(attribute.key, words);
    refuse(attribute.span, fmt::format("{} is not a role", attribute.key),
           near ? fmt::format("Did you mean {}?", *near)
                : "The roles are exposure, outcome, adjusted, latent, selected and transport. A name with "
                  "brackets in it needs quotes.");
  }
}

Point StatementReader::position(const Attribute& attribute) const {
  const std::string text = attribute.value.value_or("");
  Point point;
  const auto into = [](double& target) {
    return x3::double_[([&](auto& context) { target = x3::_attr(context); })];
  };
  if (!x3::phrase_parse(text.begin(), text.end(), into(point.x) >> ',' >> into(point.y), x3::lit(' ')) ||
      !std::isfinite(point.x) || !std::isfinite(point.y)) {
    refuse(attribute.span, "this position is not two numbers", "Write it as pos=\"1.5,-2\".");
  }
  return point;
}

namespace grammar {

const auto on_bare_name = [](auto& context) {
  reader_of(context).mention(matched_text(context), matched_span(context));
};
const auto on_quoted_name = [](auto& context) {
  reader_of(context).mention(x3::_attr(context).first, x3::_attr(context).second);
};
const auto on_hyphen = [](auto& context) {
  reader_of(context).refuse(matched_span(context),
                            fmt::format("the hyphen would cut the name {} short", matched_text(context)),
                            fmt::format("Put it in quotes: \"{}\".", matched_text(context)));
};
const auto on_piece = [](auto& context) {
  auto& [text, span] = x3::_val(context);
  span = {text.empty() ? matched_span(context).begin : span.begin, matched_span(context).end};
  text += unquoted(matched_text(context));
};
const auto on_key = [](auto& context) {
  const std::string_view key = matched_text(context);
  reader_of(context).attributes.push_back(
      {case_folded(key.starts_with('"') ? unquoted(key) : key), {}, matched_span(context)});
};
const auto on_bare_value = [](auto& context) {
  reader_of(context).attributes.back().value = matched_text(context);
};
const auto on_quoted_value = [](auto& context) {
  reader_of(context).attributes.back().value = x3::_attr(context).first;
};
const auto on_begin = [](auto& context) { reader_of(context).begin_statement(); };
const auto on_end = [](auto& context) { reader_of(context).end_statement(); };
const auto on_comma = [](auto& context) { reader_of(context).comma(matched_span(context)); };
const auto on_option = [](auto& context) { reader_of(context).attributes.clear(); };

template <class Spelling>
auto arrow_of(Arrow kind, Spelling spelling) {
  return x3::raw[spelling][([=](auto& context) { reader_of(context).join(kind, matched_span(context)); })];
}

const auto string = x3::rule<struct String, std::pair<std::string, Span>>() =
    x3::raw[quoted_text][on_piece] % '+';
const auto hyphenated = x3::lexeme[bare_name >> +((x3::lit('-') | "–" | "‑") >> bare_name)];
const auto name = x3::omit[string[on_quoted_name] |
                           x3::raw[bare_name >> x3::no_skip[!(x3::lit('-') | "–" | "‑")]][on_bare_name] |
                           x3::raw[hyphenated][on_hyphen] | x3::raw[bare_name][on_bare_name]];

const auto arrow = arrow_of(Arrow::circle, x3::lit("@->") | "<-@" | "--@" | "@-@" | "@--") |
                   arrow_of(Arrow::right, x3::lit("->") | "-->" | "→") |
                   arrow_of(Arrow::both, x3::lit("<->") | "<-->" | "↔") |
                   arrow_of(Arrow::left, x3::lit("<--") | "<-" | "←") | arrow_of(Arrow::none, x3::lit("--"));

const auto key = x3::raw[bare_name | quoted_text];
const auto value = string[on_quoted_value] | x3::raw[x3::lexeme[+(bare_name | '-')]][on_bare_value] |
                   refuse("expected a value");
const auto attributes = x3::rule<struct Attributes>() = '[' >> *(key[on_key] >> -('=' >> value) >>
                                                                 -(x3::lit(',') | ';')) >>
                                                        (']' | refuse("expected an attribute or ]"));

/// Settings of the picture, such as bb="0,0,1,1".
const auto option =
    ((&(key >> '=') >> key[on_key] >> '=' >> value) | ((keyword("graph") | keyword("node")) >> attributes)) >>
    x3::eps[on_option];

const x3::rule<struct Item> item;
const auto group = '{' >> nested(*item) >> ('}' | refuse("expected a node, an edge or }"));
const auto operand = name | group;
const auto chain = &(x3::lit('{') | word_char | '.' | '"' | "“") >> x3::eps[on_begin] >> operand >>
                   *(arrow >> (operand | refuse("expected a node after this edge"))) >> *attributes
                   >> x3::eps[on_end];
const auto item_def = x3::omit[';' | x3::raw[','][on_comma] | option | chain];
BOOST_SPIRIT_DEFINE(item)

const auto file_statement = ((keyword("query") | keyword("known")) >> !(x3::lit('-') | '<' | '[')) |
                            ((keyword("proof") | keyword("model") | keyword("dag")) >> '{');

}  // namespace grammar
}  // namespace

std::size_t read_dagitty_statements(const Source& source, std::size_t offset, GraphBuilder& builder,
                                    bool stop_at_keywords) {
  StatementReader reader(source, builder);
  Iterator first = reader.at(offset);
  const auto statements = *(!(x3::eps(stop_at_keywords) >> grammar::file_statement) >> grammar::item);
  x3::phrase_parse(first, reader.at(source.text().size()), x3::with<ReaderTag>(std::ref(reader))[statements],
                   space);
  return reader.offset(first);
}

}  // namespace docalc
