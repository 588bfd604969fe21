#pragma once

#include <docalc/parser/notation/names.hpp>
#include <docalc/parser/notation/token.hpp>

namespace docalc::notation {

struct Equality {
  Range left;
  std::size_t sign;
  Range right;
  bool is_aside;  ///< It stands within the reason for another, so a chain goes on past it.
};

/// The equalities between formulas, in order. Throws InputError where one side of such an equality is not
/// a formula, or where something that belongs to a formula would be taken for prose.
std::vector<Equality> find_equalities(const Source& source, const Tokens& tokens, const Names& names);

}  // namespace docalc::notation
