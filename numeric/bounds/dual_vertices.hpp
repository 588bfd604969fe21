#pragma once

#include <optional>
#include <vector>

#include <docalc/numeric/bounds/program.hpp>

namespace docalc {

/// A constant, and then a multiplier for the value of each of a program's constraints.
using Combination = std::vector<Rational>;

/// What a program says for all values of its constraints at once.
struct DualPolyhedron {
  std::vector<Combination> vertices;  ///< The largest value of the objective is the least of these.
  std::vector<Combination> rays;      ///< Values can be met only if none of these is negative,
  std::vector<Combination> lines;     ///< and all of these are zero.
};

/// By Motzkin's double description method, with each combination shortened by the lines. Nothing if the
/// program has more types, or the method meets more rays, than these limits.
inline constexpr std::size_t most_listed_types = 4096;
inline constexpr std::size_t most_dual_rays = 1000;
std::optional<DualPolyhedron> dual_polyhedron(const Program& program, const LinearForm& objective);

}  // namespace docalc
