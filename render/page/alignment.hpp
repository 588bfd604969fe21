#pragma once

#include <functional>
#include <string>
#include <vector>

#include <docalc/render/page/page.hpp>

namespace docalc {

/// A row of an amsmath alignment.
struct AlignedRow {
  std::string code;
  std::size_t number = 0;  ///< That of the step whose formula ends here; otherwise zero.
  bool is_reason = false;  ///< One that stands under its formula.
  /// The separation whose statement ends here, and how many rows above belong with it.
  const Separation* separation = nullptr;
  std::size_t rows_above = 0;
};

struct AlignmentStyle {
  double width;       ///< In ems.
  bool allow_beside;  ///< Whether reasons may have a column of their own, if all of them fit there.
  /// Sets a row of a reason from its words and its mathematics, either of which may be empty.
  std::function<std::string(const std::string& words, const std::string& math)> set_reason;
};

/// The display as rows that fit the width, aligned at their = signs.
std::vector<AlignedRow> aligned_rows(const Display& display, const AlignmentStyle& style);

}  // namespace docalc
