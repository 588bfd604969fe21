#pragma once

#include <string>
#include <vector>

#include <docalc/render/style.hpp>

namespace docalc {

/// A printed formula after its lead, in lines that fit the width. It breaks before =, +, - and sums where it
/// can, else between factors, and inside a term as a last resort. The marked parts are coloured. There is no
/// final line break.
std::string formula_lines(const std::string& lead, std::string_view formula,
                          const std::vector<std::string>& marked, const Style& style);

}  // namespace docalc
