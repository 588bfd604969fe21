#pragma once

#include <docalc/graph/graph.hpp>
#include <docalc/parser/syntax.hpp>

namespace docalc {

/// Whether an expression may name latent variables, as the middle lines of a proof may.
enum class Latents : std::uint8_t { refused, allowed };

/// The variable that a name stands for: the one spelt so, or else the only one that differs from it in
/// letter case alone. Throws InputError, with a suggestion if a name is near.
Node resolve_variable(const Graph& graph, std::string_view name, const Place& place);

/// Where an expression stands.
struct Surroundings {
  Latents latents = Latents::refused;
  /// The free symbols of what it is said to equal. A sum without an index is over all others.
  std::optional<std::vector<Symbol>> free;
};

struct Resolved {
  Expression expression;
  std::vector<std::pair<Expression, Span>> terms;  ///< Each with where it was typed, from left to right.
  /// If a sum over a product reuses a symbol, the reading in which each sum covers only the factor after it.
  /// Some tools print sums so.
  std::optional<Expression> with_short_sums;
};

/// Looks up the names of an expression that was read from the source. Throws InputError.
Resolved resolve(const syntax::Expression& expression, const Source& source, const Graph& graph,
                 const Surroundings& around);

/// Parses and resolves one expression, in plain notation or in any that a proof may use.
Expression read_expression(const Place& place, const Graph& graph, Latents latents = Latents::refused);

/// Reads the term of a `known` statement.
Shape read_distribution(const Place& place, const Graph& graph);

}  // namespace docalc
