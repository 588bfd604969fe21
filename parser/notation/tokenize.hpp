#pragma once

#include <docalc/parser/notation/names.hpp>
#include <docalc/parser/notation/token.hpp>

namespace docalc::notation {

/// The place's text as it would be displayed: macros are expanded, and comments, pictures and all that only
/// styles a formula are gone. The source's name says whether it is LaTeX or Markdown, which matters only for
/// % and #. Throws InputError.
Tokens tokenize(const Place& place, const Names& names);

/// True for the letters of a probability, a density or a mean.
bool is_term_head(std::string_view word);

}  // namespace docalc::notation
