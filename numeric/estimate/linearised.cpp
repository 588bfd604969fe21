#include <algorithm>
#include <map>

#include <docalc/numeric/estimate/linearised.hpp>

namespace docalc {

Linearised::Linearised(double value, Numbers influence)
    : value_(value), parts_{{std::make_shared<const Numbers>(std::move(influence))}} {}

Linearised::Linearised(double value, const Linearised& a, double by_a, const Linearised& b, double by_b)
    : value_(value), parts_(a.parts_) {
  for (Part& part : parts_) part.coefficient *= by_a;
  for (const auto& [influence, coefficient, dependence] : b.parts_) {
    const auto same = std::ranges::find(parts_, influence, &Part::influence);
    Part& part = same == parts_.end() ? parts_.emplace_back(Part{influence, 0, dependence}) : *same;
    part.coefficient += coefficient * by_b;
  }
}

Linearised Linearised::traced(Dependence dependence) && {
  parts_.front().dependence = std::make_shared<const Dependence>(std::move(dependence));
  return std::move(*this);
}

// Where several regressions have a row, its residual is that of the one which knows most.
std::shared_ptr<const Dependence> Linearised::dependence() const {
  std::multimap<double, const Part*, std::greater<>> by_noise;
  for (const Part& part : parts_) {
    if (!part.dependence) continue;
    if (part.dependence->pulls.empty()) return nullptr;
    double squares = 0;
    for (const double residual : part.dependence->residuals)
      squares += std::isnan(residual) ? 0 : residual * residual;
    by_noise.emplace(squares, &part);
  }
  if (by_noise.empty()) return nullptr;
  const auto all = std::make_shared<Dependence>(*by_noise.begin()->second->dependence);
  std::ranges::fill(all->pulls, 0);
  for (const auto& [noise, part] : by_noise) {
    for (std::size_t row = 0; row < all->pulls.size(); ++row) {
      all->pulls[row] += part->coefficient * part->dependence->pulls[row];
      if (const double residual = part->dependence->residuals[row]; !std::isnan(residual))
        all->residuals[row] = residual;
    }
  }
  return all;
}

Numbers Linearised::influence(std::size_t size) const {
  Numbers sums(size);
  for (const Part& part : parts_) {
    for (std::size_t row = 0; row < size; ++row) sums[row] += (*part.influence)[row] * part.coefficient;
  }
  return sums;
}

Measured Linearised::measured(const Sample& sample) const {
  if (parts_.empty()) return {value_};
  const Numbers influence = this->influence(sample.size());
  const double variance = sample.sampling().covariance(influence, influence);
  return {value_, variance < 0 ? 0 : std::sqrt(variance), sample.sampling().freedom(influence), dependence()};
}

}  // namespace docalc
