#pragma once

#include <optional>
#include <string>
#include <vector>

#include <docalc/base/source.hpp>

namespace docalc::syntax {

/// NDE(X = drug vs placebo, Y via M | Z = 1), or PSE(X -> M -> Y, X -> Y)
struct NamedQuery {
  /// The spans of values keep their quotes.
  struct Argument {
    std::string name;
    Span span;
    std::optional<Span> value;
    std::optional<Span> reference;
  };
  Span span;
  Span name;
  std::vector<std::vector<Argument>> paths;  ///< An argument without arrows is a path of one.
  std::vector<Argument> via;
  std::optional<Span> conditions;
};

/// The calls in a query whose names, in lower case, are among these. Throws InputError for a malformed one.
std::vector<NamedQuery> find_named_queries(const Place& place, const std::vector<std::string>& names);

}  // namespace docalc::syntax
