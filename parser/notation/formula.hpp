#pragma once

#include <docalc/parser/notation/names.hpp>
#include <docalc/parser/notation/token.hpp>

/// Tells where formulas end among prose. It is lenient, so that a faulty formula is taken whole and the
/// grammar can say what is wrong with it.
namespace docalc::notation {

struct Formula {
  Range range;
  bool has_term = false;
  bool has_sum = false;
  bool has_integral = false;
};

/// Adds to the formula all that continues it up to the next break in the line. False if nothing does.
bool extend(Formula& formula, const Tokens& tokens, const Names& names);

/// The index after any scripts that start here.
std::size_t after_scripts(const Tokens& tokens, std::size_t index);
/// The index of the bracket of the term that starts here, if one does.
std::optional<std::size_t> term_bracket(const Tokens& tokens, std::size_t index);
/// Where the indices stand of the sum or integral whose sign is here, and the index after them.
std::pair<Range, std::size_t> indices_of_sum(const Tokens& tokens, std::size_t index);
/// True for the d of "d z" and for "dz".
bool is_differential(const Tokens& tokens, std::size_t index, const Names& names);

}  // namespace docalc::notation
