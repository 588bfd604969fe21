#pragma once

#include <optional>
#include <string>
#include <vector>

#include <docalc/graph/builder.hpp>
#include <docalc/parser/model/statements.hpp>

namespace docalc {

/// A `known` statement.
struct KnownStatement {
  std::optional<Span> term;         ///< Nothing for `known experiments` and `known observed`.
  std::optional<std::string> data;  ///< The file after `from`.
  bool is_observed = false;
};

struct AssumeStatement {
  Span claim;
  std::string name;
};

struct LetStatement {
  Span name;
  std::optional<Span> formula;
};

/// A `.causal` file, or a graph in any format, cut into its statements. What needs the graph's names to be
/// understood is left as a span of the source.
struct QueryFile {
  std::optional<GraphBuilder> graph;
  Span graph_text;                       ///< All of it. It is empty if there is no graph.
  std::optional<Span> graph_statements;  ///< If they are dagitty's: those in its braces, or the same without.
  std::vector<Span> queries;
  std::vector<KnownStatement> known;
  std::vector<syntax::ValueList> values;
  std::vector<AssumeStatement> assumptions;
  std::vector<LetStatement> lets;
  std::vector<Span> proofs;   ///< What stands between the braces.
  std::optional<Span> model;  ///< Likewise.
};

/// Throws InputError.
QueryFile parse_query_file(const Source& source);

/// A word, a quoted text, a remark or one byte of any other sign.
struct Lexeme {
  enum class Kind : std::uint8_t { name, remark, sign };
  Kind kind;
  std::string text;  ///< Of a name, without its quotes.
  Span span;
};

/// Cuts up any part of a query file, for a program that edits its text.
std::vector<Lexeme> lexemes_in(const Place& place);

}  // namespace docalc
