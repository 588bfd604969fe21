#include <docalc/render/math/formula.hpp>

namespace docalc {

Box on_one_line(std::span<const Piece> pieces) {
  Box line;
  for (const Piece& piece : pieces) {
    if (&piece != &pieces.front()) line += piece.gap;
    line += piece.box;
  }
  return line;
}

std::vector<Box> in_lines(const Formula& formula, double first_limit, double limit) {
  constexpr double room_for_restart = 1.3;
  std::vector<Stretch> stretches;
  for (const Piece& piece : formula) stretches.push_back({piece.gap.width + piece.box.width, piece.cost});
  std::vector<std::size_t> starts = line_starts(stretches, first_limit, limit - room_for_restart);
  starts.push_back(formula.size());
  std::vector<Box> lines;
  for (std::size_t i = 0; i + 1 < starts.size(); ++i) {
    lines.push_back((i == 0 ? Box{} : formula[starts[i]].restart) +
                    on_one_line(std::span(formula).subspan(starts[i], starts[i + 1] - starts[i])));
  }
  return lines;
}

}  // namespace docalc
