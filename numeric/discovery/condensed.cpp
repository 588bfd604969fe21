#include <algorithm>
#include <cmath>

#include <docalc/base/interrupt.hpp>
#include <docalc/numeric/discovery/condensed.hpp>

namespace docalc::discovery {
namespace {

/// At most so many vectors whose outer products add up to the matrix: Cholesky's factor, largest share first.
std::vector<std::vector<double>> factors_of(std::vector<double> matrix, std::size_t width, std::size_t most) {
  std::vector<double> whole(width);
  for (std::size_t a = 0; a < width; ++a) whole[a] = matrix[a * width + a];
  const auto share_left = [&](std::size_t a) { return whole[a] > 0 ? matrix[a * width + a] / whole[a] : 0; };
  constexpr double rounding = 1e-14;
  std::vector<std::vector<double>> factors;
  while (factors.size() < std::min(most, width)) {
    std::size_t pivot = 0;
    for (std::size_t a = 0; a < width; ++a) pivot = share_left(a) > share_left(pivot) ? a : pivot;
    if (share_left(pivot) < rounding) break;
    const double root = std::sqrt(matrix[pivot * width + pivot]);
    std::vector<double>& factor = factors.emplace_back(width);
    for (std::size_t a = 0; a < width; ++a) factor[a] = matrix[pivot * width + a] / root;
    for (std::size_t cell = 0; cell < matrix.size(); ++cell)
      matrix[cell] -= factor[cell / width] * factor[cell % width];
  }
  return factors;
}

}  // namespace

// A group becomes one row for each factor, and a first one for all its other units. Each factor is spread
// over the rows by a Helmert contrast, which sets one row against those before it.
Table condensed(GroupMoments moments) {
  Table& table = moments.table;
  const std::size_t width = moments.measures.size();
  std::vector<std::uint32_t> groups;
  std::vector<std::size_t> units;
  std::vector<std::vector<double>> values(width);
  for (std::uint32_t group = 0; group < table.size(); ++group) {
    checkpoint();
    const std::size_t count = table.counts[group].rows;
    const auto factors = factors_of(std::move(moments.scatters[group]), width, count - 1);
    const std::size_t first = groups.size();
    groups.resize(first + factors.size() + 1, group);
    units.push_back(count - factors.size());
    units.resize(groups.size(), 1);
    for (std::size_t a = 0; a < width; ++a) {
      values[a].resize(groups.size(), table.columns[moments.measures[a]].values[group]);
      double later = 0;
      for (std::size_t k = factors.size(); k > 0; --k) {
        const auto before = static_cast<double>(units[first] + k - 1);
        const double step = factors[k - 1][a] / std::sqrt(before * (before + 1));
        values[a][first + k] += before * step + later;
        later -= step;
      }
      values[a][first] += later;
    }
  }
  table.keep(groups);
  for (std::size_t a = 0; a < width; ++a) {
    table.columns[moments.measures[a]].assign(std::move(values[a]));
    table.columns[moments.measures[a]].is_condensed = true;
  }
  for (std::size_t row = 0; row < units.size(); ++row) table.counts[row] = {units[row], Rational(units[row])};
  table.weight.assign({units.begin(), units.end()});
  return std::move(table);
}

}  // namespace docalc::discovery
