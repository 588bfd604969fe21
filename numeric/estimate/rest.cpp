#include <algorithm>
#include <bit>

#include <docalc/numeric/estimate/rest.hpp>

namespace docalc {
namespace {

constexpr int mantissa_bits = 23;
constexpr std::uint32_t leading_one = 1U << mantissa_bits;

}  // namespace

void MeanTotals::Sum::add(double term) {
  if (term == 0) return;
  const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(term));
  mantissas_[bits >> mantissa_bits] += leading_one | (bits % leading_one);
}

double MeanTotals::Sum::value() const {
  constexpr std::size_t infinite = 255;
  constexpr std::size_t negative = 256;
  constexpr int bias = 127;
  if (mantissas_[infinite] + mantissas_[negative + infinite] > 0) throw NeedsRows::all();
  double sum = 0;
  for (std::size_t exponent = 1; exponent < infinite; ++exponent) {
    const auto net = static_cast<std::int64_t>(mantissas_[exponent] - mantissas_[negative + exponent]);
    sum += std::ldexp(static_cast<double>(net), static_cast<int>(exponent) - bias - mantissa_bits);
  }
  return sum;
}

MeanTotals::MeanTotals(const Weights& counts, std::vector<Averaged> first) {
  for (const auto& [weights, values] : first) {
    const Weights weighted = counts * Weights(weights);
    const double deviation = weighted.deviation(values);
    means_.push_back({.centre = weighted.mean(values),
                      .scale = deviation > 0 ? deviation : 1,
                      .products = std::vector<Sum>(means_.size() + 1)});
  }
  add(counts, std::move(first));
}

void MeanTotals::add(const Weights& counts, std::vector<Averaged> more) {
  units_ += counts.total();
  for (std::size_t i = 0; i < means_.size(); ++i) {
    Mean& mean = means_[i];
    auto& [weights, deviations] = more[i];
    Rows rows = first_rows(weights.size());
    std::erase_if(rows, [&weights = weights](Row row) { return weights[row] == 0; });
    for (Row row = 0; row < weights.size(); ++row)
      deviations[row] = weights[row] * (deviations[row] - mean.centre) / mean.scale;
    for (const Row row : rows) {
      const double square = deviations[row] * deviations[row];
      mean.weights.add(counts[row] * weights[row]);
      mean.deviations.add(counts[row] * deviations[row]);
      mean.fourth_powers.add(counts[row] * square * square);
    }
    for (std::size_t j = 0; j <= i; ++j) {
      const Numbers& others = more[j].values;
      for (const Row row : rows) mean.products[j].add(counts[row] * deviations[row] * others[row]);
    }
  }
}

Linearised MeanTotals::mean(std::size_t index, double inflation) const {
  const Mean& mean = means_[index];
  const double scale = mean.scale / mean.weights.value();
  Numbers influence(means_.size());
  influence[index] = inflation * scale;
  return {mean.centre + scale * mean.deviations.value(), std::move(influence)};
}

// The degrees of freedom are Satterthwaite's, from the fourth powers of each mean alone. One that cancels
// against others brings no more than the whole variance.
Measured MeanTotals::measured(const Linearised& estimate) const {
  const Numbers factors = estimate.influence(means_.size());
  double variance = 0;
  for (std::size_t i = 0; i < means_.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j)
      variance += (i == j ? 1 : 2) * factors[i] * factors[j] * means_[i].products[j].value();
  }
  double one_in = 0;  // The reciprocal of the number of units that the variance rests on.
  for (std::size_t i = 0; i < means_.size() && variance > 0; ++i) {
    const double squares = means_[i].products.back().value();
    const double share = std::min(1.0, factors[i] * factors[i] * squares / variance);
    if (squares > 0) one_in += std::pow(share / squares, 2) * means_[i].fourth_powers.value();
  }
  return {estimate.value(), variance < 0 ? 0 : std::sqrt(variance),
          2 / std::max(one_in - 1 / units_, 2 / units_), estimate.dependence()};
}

}  // namespace docalc
