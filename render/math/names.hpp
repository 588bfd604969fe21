#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <docalc/graph/graph.hpp>
#include <docalc/render/math/formula.hpp>
#include <docalc/render/math/markup.hpp>

namespace docalc {

/// A name such as X, V12 or W_2, which is set as a letter with a subscript.
struct Lettered {
  char letter;
  std::string digits;
};

/// How the variables of a graph are written. As in textbooks, x is a value of X, and V12 is V with the
/// subscript 12. Where that would make two variables look alike, and for words, the name stands as it is.
class Names {
 public:
  explicit Names(Graph graph);

  const Graph& graph() const { return graph_; }
  std::optional<Lettered> lettered(Node node) const;

  /// The variable itself, or with `as_value` a symbol for its value.
  Box set(const Markup& markup, Node node, bool as_value = false, unsigned primes = 0) const;

 private:
  Graph graph_;
  NodeSet alike_;  ///< Lettered names that differ only in case or in an underscore.
};

}  // namespace docalc
