#pragma once

#include <string>
#include <vector>

#include <docalc/numeric/model/tabular.hpp>

namespace docalc {

/// A small model for reading: a line for each row of a table, such as "P(Y=1 | X=0) = 1/4". A mechanism has a
/// line for each setting of its parents, with its value for each value of its noise.
std::vector<std::string> model_lines(const TabularModel& model);

}  // namespace docalc
