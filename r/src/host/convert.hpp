#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <cpp11/declarations.hpp>
#include <docalc/data/data.hpp>
// It needs the types of R that cpp11 brings.
#include <R_ext/Altrep.h>

namespace docalc::r {

using Strings = std::vector<std::string>;

/// A list of fields for each line of the JSON.
cpp11::sexp answers_in(std::string_view lines);

/// Borrows the vectors of a named list, which `columns_of` in R/data.R has prepared.
Data data_in_memory(SEXP columns);

}  // namespace docalc::r
