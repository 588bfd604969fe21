#include <docalc/analysis/problem.hpp>
#include <docalc/base/error.hpp>
#include <docalc/base/text.hpp>
#include <docalc/render/graph/editor.hpp>
#include <docalc/symbolic/print.hpp>
#include <docalc/symbolic/traversal.hpp>

namespace docalc {
namespace {

/// New texts for spans that do not overlap, by where they begin.
class Replacements {
 public:
  void add(Span span, std::string text) { all_[span.begin] = {span.end, std::move(text)}; }

  Source applied_to(const Source& source) const {
    std::string text;
    std::size_t done = 0;
    for (const auto& [begin, replacement] : all_) {
      text.append(source.text({done, begin})).append(replacement.second);
      done = replacement.first;
    }
    return {source.name(), text.append(source.text().substr(done))};
  }

 private:
  std::map<std::size_t, std::pair<std::size_t, std::string>> all_;
};

/// With its keyword, and with its line if that holds nothing else.
Span whole_query(const Source& source, Span expression) {
  const std::string_view before = source.text({0, expression.begin});
  const std::size_t begin = before.find_last_not_of(" \t:") + 1 - std::string_view("query").size();
  const Span lines{source.line(begin).begin, source.line(expression.end).end};
  if (trimmed(source.text(lines)) != trimmed(source.text({begin, expression.end})))
    return {begin, expression.end};
  return {lines.begin, std::min(lines.end + 1, source.text().size())};
}

/// None if the file has a fault, which the next job will report.
std::vector<Query> stated_queries(const Source& source) try {
  Problem problem = load_problem(source, {.undirected = Undirected::allowed});
  return problem.queries_stated ? std::move(problem.queries) : std::vector<Query>();
} catch (const InputError&) {
  return {};
}

/// Its treatments and outcomes, if all its terms are about one effect in the whole population.
std::optional<Shape> plain_effect(const Query& query) {
  if (query.asked || is_counterfactual(query.expression)) return std::nullopt;
  std::optional<Shape> effect;
  for (const Expression& term : terms_of(query.expression)) {
    const Shape shape = term.term().shape();
    if (shape.actions.empty() || !shape.observations.empty() || (effect && shape != *effect))
      return std::nullopt;
    effect = shape;
  }
  return effect;
}

enum class Wording : std::uint8_t {
  graph,     ///< In brackets stand attributes, and no nodes.
  model,     ///< A name has one spelling.
  formulas,  ///< x may stand for X.
};

/// The variable that the word is a value of, as y is of Y in Y[X=1]=y. Empty if it follows no = sign.
std::string_view owner_of(std::span<const Lexeme> all, std::size_t at) {
  if (at < 2 || all[at - 1].text != "=") return {};
  std::size_t owner = at - 2;
  for (int depth = 0; owner > 0 && (depth > 0 || all[owner].text == "]"); --owner)
    depth += all[owner].text == "]" ? 1 : all[owner].text == "[" ? -1 : 0;
  return all[owner].kind == Lexeme::Kind::name ? all[owner].text : std::string_view();
}

/// The P of P(Y), and the E of E[Y].
bool is_function(std::span<const Lexeme> all, std::size_t at, int depth) {
  if (at + 1 == all.size() || all[at + 1].span.begin != all[at].span.end) return false;
  return all[at + 1].text == "(" || (all[at].text == "E" && all[at + 1].text == "[" && depth == 0);
}

struct NameChange {
  const std::string& name;
  std::string new_name;   ///< As it is typed.
  bool has_one_spelling;  ///< No other variable differs from it in letter case alone.
  Replacements replacements;

  void make_in(const Place& place, Wording wording) {
    const std::vector<Lexeme> all = lexemes_in(place);
    int depth = 0;
    for (std::size_t at = 0; at < all.size(); ++at) {
      const auto& [kind, word, span] = all[at];
      if (kind == Lexeme::Kind::sign)
        depth += word == "[" || word == "(" ? 1 : word == "]" || word == ")" ? -1 : 0;
      if (kind != Lexeme::Kind::name) continue;
      if (wording == Wording::graph) {
        if (word == name && (depth == 0 || owner_of(all, at) == "missing")) replacements.add(span, new_name);
      } else if (word.starts_with("sum_") && means_it(word.substr(4), wording)) {
        replacements.add(span, "sum_{" + new_name + '}');
      } else if (means_it(word, wording) && !is_function(all, at, depth)) {
        make_in_formula(all, at, depth > 0 ? owner_of(all, at) : "", wording);
      }
    }
  }

  bool means_it(std::string_view word, Wording wording) const {
    return word == name ||
           (wording == Wording::formulas && has_one_spelling && case_folded(word) == case_folded(name));
  }

  /// The G of do(X=G) is a constant. X=x is X, which no new name can make a constant of.
  void make_in_formula(std::span<const Lexeme> all, std::size_t at, std::string_view owner, Wording wording) {
    const bool has_world = at + 1 < all.size() && all[at + 1].text == "[";
    if (owner.empty() || has_world) {
      replacements.add(all[at].span, new_name);
    } else if (means_it(owner, wording) && wording == Wording::formulas) {
      const bool has_primes = at + 1 < all.size() && all[at + 1].text == "'";
      has_primes ? replacements.add(all[at].span, case_folded(new_name))
                 : replacements.add({all[at - 2].span.end, all[at].span.end}, "");
    }
  }
};

}  // namespace

Diagram diagram_in(const Source& source) {
  if (!syntax::is_bif(source)) {
    const QueryFile file = parse_query_file(source);
    if (!file.model) return file.graph ? file.graph->build(Undirected::allowed) : Diagram();
    if (file.graph && file.graph->size() > 0) return file.graph->build(Undirected::allowed);
  }
  return load_problem(source).diagram;
}

Editor::Editor(const Source& source) : diagram_(diagram_in(source)) {
  if (syntax::is_bif(source)) {
    throw InputError("a BIF file's graph belongs to its tables, and cannot be changed alone",
                     "Convert it to dagitty text first.");
  }
  source_ = {source.name(), with_graph(source, diagram_)};
}

void Editor::apply(const Change& change) {
  using Kind = Change::Kind;
  const bool is_role = change.kind == Kind::mark || change.kind == Kind::unmark;
  if (is_role && (change.role == Role::exposure || change.role == Role::outcome)) return change_roles(change);
  Diagram next = changed(diagram_, change);
  if (change.kind == Kind::remove || (change.kind == Kind::mark && change.role == Role::latent))
    drop_queries_about(change.node);
  if (change.kind == Kind::rename) rename(change.node, change.other);
  diagram_ = std::move(next);
}

std::string Editor::text() const { return with_graph(source_, diagram_); }

void Editor::rename(const std::string& name, const std::string& new_name) {
  source_ = {source_.name(), text()};
  NameChange change{name, quoted_if_needed(new_name),
                    std::ranges::count(graph().names(), case_folded(name), case_folded) == 1};
  const QueryFile file = parse_query_file(source_);
  change.make_in({source_, file.graph_statements.value()}, Wording::graph);
  if (file.model) change.make_in({source_, *file.model}, Wording::model);
  std::vector<std::optional<Span>> statements(file.queries.begin(), file.queries.end());
  statements.insert(statements.end(), file.proofs.begin(), file.proofs.end());
  for (const KnownStatement& known : file.known) statements.push_back(known.term);
  for (const AssumeStatement& assumption : file.assumptions) statements.emplace_back(assumption.claim);
  for (const LetStatement& let : file.lets) statements.insert(statements.end(), {let.name, let.formula});
  for (const syntax::ValueList& list : file.values) statements.emplace_back(list.variable.span);
  for (const std::optional<Span>& statement : statements) {
    if (statement) change.make_in({source_, *statement}, Wording::formulas);
  }
  source_ = change.replacements.applied_to(source_);
}

void Editor::drop_queries_about(const std::string& name) {
  source_ = {source_.name(), text()};
  Replacements replacements;
  for (const Query& query : stated_queries(source_)) {
    if (all_variables(query.expression).contains(graph().find(name).value()))
      replacements.add(whole_query(source_, query.place.span), "");
  }
  source_ = replacements.applied_to(source_);
}

void Editor::change_roles(const Change& change) {
  source_ = {source_.name(), text()};
  const std::vector<Query> queries = stated_queries(source_);
  const std::optional<Shape> before = queries.size() == 1 ? plain_effect(queries.front()) : std::nullopt;
  if (before) {
    diagram_.exposures = before->actions;
    diagram_.outcomes = before->outcomes;
  }
  diagram_ = changed(diagram_, change);
  const Shape after{diagram_.outcomes, diagram_.exposures};
  if (!before || after == *before) return;
  Replacements replacements;
  const Span span = queries.front().place.span;
  if (after.outcomes.empty() || after.actions.empty()) {
    replacements.add(whole_query(source_, span), "");
  } else {
    replacements.add({span.begin, span.begin + trimmed(source_.text(span)).size()},
                     to_text(graph(), Term::of(after)));
    diagram_.exposures = diagram_.outcomes = {};  // The query says it.
  }
  source_ = replacements.applied_to(source_);
}

}  // namespace docalc
