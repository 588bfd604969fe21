#pragma once

#include <docalc/numeric/discovery/independence.hpp>

namespace docalc::discovery {

/// The p-values of three independencies between a pair of variables.
struct AdditiveNoise {
  double independent;  ///< Of the two themselves.
  double forward;      ///< Of the first and what a smooth function of it leaves of the second.
  double backward;
};

/// Fits both directions by Gaussian process regression, and tests the residuals by HSIC (Hoyer and others
/// 2009). The sample has two continuous variables. Time is linear in its rows.
AdditiveNoise additive_noise(const Statistics& statistics);

}  // namespace docalc::discovery
