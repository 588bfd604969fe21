#include <algorithm>
#include <cmath>
#include <numeric>

#include <docalc/base/error.hpp>
#include <docalc/base/option.hpp>
#include <docalc/base/text.hpp>
#include <docalc/numeric/sampling.hpp>
#include <fmt/format.h>

namespace docalc {

/// A cluster, or the units of a row that were drawn one by one, with the totals of two influences.
struct Sampling::Drawn {
  std::size_t stratum = 0;
  double copies = 0;
  double a = 0;
  double b = 0;
  double products = 0;  ///< Of the two, unit by unit.
  double sizes = 0;     ///< Of the first, unit by unit.
};

Sampling::Sampling(const Table& table) : design_(table.design), counts_(table), tilts_(table.size()) {
  if (design_.sizes.empty()) design_.sizes = {counts_.total()};
  if (design_.weight.values.empty()) return;
  std::vector<double> tilts(design_.weight.values.begin(), design_.weight.values.end());
  const double most = design_.weight.range().second;
  for (double& tilt : tilts) tilt /= most;
  const double mean = counts_.mean(tilts);
  for (double& tilt : tilts) tilt /= mean;
  tilts_ = Weights(std::move(tilts));
  mean_weight_ = most * mean;
}

Sampling::Sampling(const Table& table, const Sampling& others) : counts_(table), tilts_(table.size()) {
  std::vector<double> tilts(table.design.weight.values.begin(), table.design.weight.values.end());
  for (double& tilt : tilts) tilt /= others.mean_weight_;
  if (!tilts.empty()) tilts_ = Weights(std::move(tilts));
}

bool Sampling::is_clustered(std::size_t row) const {
  return !clusters().empty() && !std::isnan(clusters()[row]);
}

std::size_t Sampling::stratum_of(std::size_t row) const {
  return is_designed() ? static_cast<std::size_t>(design_.stratum.values[row]) : 0;
}

template <class Visit>
void Sampling::for_draws(Values a, Values b, Visit visit) const {
  std::vector<Drawn> totals(design_.clusters);
  for (std::size_t row = 0; row < a.size(); ++row) {
    const double count = counts_[row];
    if (!is_clustered(row)) {
      visit(Drawn{stratum_of(row), count, a[row], b[row], a[row] * b[row], std::abs(a[row])});
      continue;
    }
    Drawn& total = totals[static_cast<std::size_t>(clusters()[row])];
    total = {stratum_of(row),
             1,
             total.a + count * a[row],
             total.b + count * b[row],
             total.products + count * a[row] * b[row],
             total.sizes + count * std::abs(a[row])};
  }
  std::ranges::for_each(totals, visit);
}

// A cluster that has no row left has a total of 0, and still counts in the size of its stratum.
double Sampling::covariance(Values a, Values b) const {
  std::vector<Drawn> strata(design_.sizes.size());
  for_draws(a, b, [&](const Drawn& drawn) {
    Drawn& stratum = strata[drawn.stratum];
    stratum.a += drawn.copies * drawn.a;
    stratum.b += drawn.copies * drawn.b;
    stratum.products += drawn.copies * drawn.a * drawn.b;
  });
  double total = 0;
  for (std::size_t i = 0; i < strata.size(); ++i) {
    const double size = design_.sizes[i];
    const double centring = strata.size() > 1 && size > 0 ? strata[i].a * strata[i].b / size : 0;
    total += (strata[i].products - centring) * size / std::max(1.0, size - 1);
  }
  return total * inflation();
}

double Sampling::free_draws() const {
  double free = 0;
  for (const double size : design_.sizes) free += std::max(0.0, size - 1);
  return free;
}

double Sampling::inflation() const {
  if (design_.absorbed == 0) return 1;
  const double left = free_draws() - static_cast<double>(design_.absorbed);
  if (left >= 1) return free_draws() / left;
  throw Undecided(fmt::format("the treatment and the covariates all but tell the clusters of column {} "
                              "apart, which leaves no interval",
                              printable(design_.cluster.name)),
                  with_options("Adjust for fewer properties of whole clusters. Give matched pairs as a "
                               "covariate, and not in `strata` too."));
}

// Satterthwaite's: a variance that rests on a few heavy rows or clusters is itself uncertain. A cluster
// counts by the variance that it would bring if all rows in a cluster were equally correlated, much as in
// Imbens and Kolesár (2016). So a trial that treats three schools has about two degrees of freedom, however
// many are controls.
double Sampling::freedom(Values influence) const {
  double shared = 0;
  double room = 0;
  const auto cross_terms = [](const Drawn& drawn) { return drawn.sizes * drawn.sizes - drawn.products; };
  for_draws(influence, influence, [&](const Drawn& drawn) {
    shared += drawn.a * drawn.a - drawn.products;
    room += cross_terms(drawn);
  });
  const double correlation = room > 0 ? std::clamp(shared / room, 0.0, 1.0) : 0;
  double squares = 0;
  double fourth_powers = 0;
  for_draws(influence, influence, [&](const Drawn& drawn) {
    const double variance = drawn.products + correlation * cross_terms(drawn);
    squares += drawn.copies * variance;
    fourth_powers += drawn.copies * variance * variance;
  });
  const double draws = std::reduce(design_.sizes.begin(), design_.sizes.end());
  const double most = free_draws() / inflation();
  if (!(fourth_powers > 0 && std::isfinite(fourth_powers))) return std::max(1.0, most);
  const double effective = squares / fourth_powers * squares;
  if (design_.clusters == 0) {
    const double of_rows = 2 / std::max(1 / effective - 1 / draws, 2 / draws);
    return is_designed() ? std::clamp(most, 1.0, of_rows) : of_rows;
  }
  constexpr double lost = 1.5;  // One to the mean, and a half since few residuals are too small.
  if (constexpr double alone = 1.1; effective < alone) {
    throw Undecided(fmt::format("the estimate rests on one cluster of column {}, which gives no interval",
                                printable(design_.cluster.name)),
                    "Each arm and each subgroup needs several clusters.");
  }
  return std::max(1.0, (effective - lost) * most / (draws - 1));
}

double Sampling::design_effect(Values values, Weights::Rows rows) const {
  if (clusters().empty()) return 1;
  const double mean = counts_.mean(values, rows);
  return design_effect_of(clusters(), counts_, rows, [&](std::size_t i) { return values[rows[i]] - mean; });
}

// Each cluster has a random sign, less the mean sign of its stratum. For a sum, that gives just the variance
// above.
Weights Sampling::replicate(Draws& random) const {
  const auto sign = [&] { return random.below(2) == 0 ? -1.0 : 1.0; };
  std::vector<double> of_clusters(design_.clusters);
  std::vector<double> signs(counts_.size());
  std::vector<double> sums(design_.sizes.size());
  std::vector<double> absent = design_.sizes;
  for (std::size_t row = 0; row < signs.size(); ++row) {
    const double copies = is_clustered(row) ? 1 : counts_[row];
    double& own = is_clustered(row) ? of_clusters[static_cast<std::size_t>(clusters()[row])] : signs[row];
    if (own == 0) {
      own = sign() / std::sqrt(copies);
      sums[stratum_of(row)] += copies * own;
      absent[stratum_of(row)] -= copies;
    }
    signs[row] = own;
  }
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += sign() * std::sqrt(std::max(0.0, absent[i]));
  for (std::size_t row = 0; row < signs.size(); ++row) {
    const double size = design_.sizes[stratum_of(row)];
    const double move =
        (signs[row] - sums[stratum_of(row)] / size) * std::sqrt(size / std::max(1.0, size - 1));
    signs[row] = counts_[row] * (1 + replicate_scale * move);
  }
  return Weights(std::move(signs));
}

double design_effect_of(Weights::Values clusters, const Weights& counts, Weights::Rows rows,
                        const std::function<double(std::size_t)>& term) {
  std::vector<double> totals;
  double together = 0;
  double apart = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const double value = term(i);
    const double count = counts[rows[i]];
    apart += count * value * value;
    if (std::isnan(clusters[rows[i]])) {
      together += count * value * value;
      continue;
    }
    const auto cluster = static_cast<std::size_t>(clusters[rows[i]]);
    if (cluster >= totals.size()) totals.resize(cluster + 1);
    totals[cluster] += count * value;
  }
  together = std::inner_product(totals.begin(), totals.end(), totals.begin(), together);
  return together > apart ? together / apart : 1;
}

}  // namespace docalc
