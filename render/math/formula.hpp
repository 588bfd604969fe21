#pragma once

#include <span>
#include <string>
#include <vector>

#include <docalc/render/line_breaks.hpp>

namespace docalc {

/// Code in some markup, with an estimate of its width in ems.
struct Box {
  std::string code;
  double width = 0;

  Box& operator+=(const Box& other) {
    code += other.code;
    width += other.width;
    return *this;
  }
  friend Box operator+(Box a, const Box& b) { return std::move(a += b); }
};

/// A part of a formula that stays on one line.
struct Piece {
  Box box;
  int cost = 0;  ///< Of a break before it.
  Box gap;       ///< What stands before it in the middle of a line.
  Box restart;   ///< What stands before it at the start of a continued line: the sign of a product.
};

/// Typeset mathematics that can still be broken into lines.
using Formula = std::vector<Piece>;

Box on_one_line(std::span<const Piece> pieces);
/// Lines of at most these widths, unless a piece is wider.
std::vector<Box> in_lines(const Formula& formula, double first_limit, double limit);

}  // namespace docalc
