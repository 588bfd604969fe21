#include <algorithm>
#include <cmath>
#include <utility>

#include <docalc/numeric/regression/groups.hpp>

namespace docalc {

NodeSet small_groupings(const Sample& sample, const NodeSet& variables) {
  constexpr double large_group = 100;
  NodeSet found;
  for (const Node node : variables) {
    const std::size_t groups = sample[node].support.size();
    if (groups > Sample::most_shown_levels ||
        (groups > Column::most_discrete && sample.units() < large_group * static_cast<double>(groups)))
      found.insert(node);
  }
  return found;
}

GroupLevels::GroupLevels(const Sample& sample, Node grouping, Weights tilts)
    : codes_(sample[grouping].values),
      counts_(sample.counts()),
      tilts_(std::move(tilts)),
      levels_(sample[grouping].levels.size()),
      residuals_(sample.size(), NAN) {}

void GroupLevels::refit(const Rows& rows, const Numbers& fitted, Numbers& rest) {
  Numbers sums(levels_.size());
  weights_.assign(levels_.size(), 0);
  for (const Row row : rows) {
    rest[row] += levels_[group(row)];
    sums[group(row)] += counts_[row] * tilts_[row] * (rest[row] - fitted[row]);
    weights_[group(row)] += counts_[row] * tilts_[row];
  }
  for (const Row row : rows) {
    levels_[group(row)] = sums[group(row)] / weights_[group(row)];
    rest[row] -= levels_[group(row)];
    residuals_[row] = rest[row] - fitted[row];
  }
}

double GroupLevels::without_own_unit(Row row) const {
  const double others = weights_[group(row)] - tilts_[row];
  if (std::isnan(residuals_[row]) || others < 1e-9) return levels_[group(row)];
  return levels_[group(row)] - tilts_[row] * residuals_[row] / others;
}

ShrunkLevels shrunk_levels(const Sample& sample, Node grouping, const Training& training, const Rows& rows,
                           const Numbers& predictors, const Rows& wanted) {
  struct Sums {
    double score = 0;
    double information = 0;
  };
  const auto group = [&](Row row) { return static_cast<std::size_t>(sample[grouping].values[row]); };
  std::vector<Sums> own(sample.size());
  std::vector<Sums> groups(sample[grouping].levels.size());
  // The levels' variance is found from the pairs of units in one group.
  Sums pairs;
  double squares = 0;
  double weight = 0;
  for (const Row row : rows) {
    const double mean = mean_at(training.family, predictors[row]);
    const double residual = training.response[row] - mean;
    const double units = sample.counts()[row];
    own[row] = {training.weights[row] * residual, training.weights[row] * slope_at(training.family, mean)};
    groups[group(row)].score += units * own[row].score;
    groups[group(row)].information += units * own[row].information;
    pairs.score -= units * std::pow(own[row].score, 2);
    pairs.information -= units * std::pow(own[row].information, 2);
    squares += units * own[row].score * residual;
    weight += units * own[row].information;
  }
  for (const Sums& sums : groups) {
    pairs.score += std::pow(sums.score, 2);
    pairs.information += std::pow(sums.information, 2);
  }
  ShrunkLevels found{.levels = Numbers(sample.size()), .of_groups = Numbers(groups.size())};
  if (!(pairs.score > 1e-9 * squares && pairs.information > 0)) return found;
  const double penalty = squares / weight * pairs.information / pairs.score;
  for (const Row row : wanted) {
    const Sums& all = groups[group(row)];
    const double precision = all.information - own[row].information + penalty;
    found.levels[row] = (all.score - own[row].score) / precision;
    found.leverage += sample.counts()[row] * own[row].information / precision;
  }
  for (std::size_t i = 0; i < groups.size(); ++i)
    found.of_groups[i] = groups[i].score / (groups[i].information + penalty);
  found.leverage /= sample.units(rows);
  return found;
}

// An outcome pulls the estimate by its weight, less the mean weight of the others whose level it moves. What
// that leaves undone falls to the slope within groups.
double inflation_in_groups(const Sample& sample, Node grouping, const Rows& pool, const Rows& rows,
                           const Numbers& chances) {
  struct Sums {
    double units = 0;
    double marks = 0;
    double weights = 0;
  };
  constexpr double least = 0.02;
  Numbers marks(sample.size());
  for (const Row row : rows) marks[row] = 1;
  const auto weight_of = [&](Row row) {
    return 1 / (marks[row] - 1 + std::clamp(chances[row], least, 1 - least));
  };
  std::vector<Sums> groups(sample[grouping].levels.size());
  const auto group = [&](Row row) -> Sums& {
    return groups[static_cast<std::size_t>(sample[grouping].values[row])];
  };
  for (const Row row : pool) {
    const double units = sample.counts()[row];
    Sums& own = group(row);
    own = {own.units + units, own.marks + units * marks[row], own.weights + units * weight_of(row)};
  }
  double shown = 0;
  double pulls = 0;
  double done = 0;
  double within = 0;
  for (const Row row : pool) {
    const Sums& own = group(row);
    if (own.units <= 1) continue;
    const double units = sample.counts()[row];
    const double pull = (weight_of(row) * own.units - own.weights) / (own.units - 1);
    shown += units * std::pow(weight_of(row), 2) * own.units / (own.units - 1);
    pulls += units * pull * pull;
    done += units * pull * marks[row];
    within += units * std::pow(marks[row] - own.marks / own.units, 2);
  }
  return within > 0 ? std::sqrt((pulls + (std::pow(sample.units(pool), 2) - done * done) / within) / shown)
                    : 1;
}

}  // namespace docalc
