#pragma once

#include <optional>
#include <string>
#include <vector>

#include <docalc/graph/builder.hpp>

namespace docalc {

/// A `known` statement.
struct KnownStatement {
  std::optional<Span> term;         ///< Nothing for `known experiments`.
  std::optional<std::string> data;  ///< The file after `from`.
};

/// A `.causal` file, or a graph in any format, cut into its statements. What needs the graph's names to be
/// understood is left as a span of the source.
struct QueryFile {
  std::optional<GraphBuilder> graph;
  std::vector<Span> queries;
  std::vector<KnownStatement> known;
  std::vector<Span> proofs;   ///< What stands between the braces.
  std::optional<Span> model;  ///< Likewise.
};

/// Throws InputError.
QueryFile parse_query_file(const Source& source);

}  // namespace docalc
