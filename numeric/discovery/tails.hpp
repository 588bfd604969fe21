#pragma once

/// Upper tail probabilities. Boost.Math is slow to compile, so one file includes it.
namespace docalc::discovery {

double chi_squared_tail(double statistic, double freedom);
double f_tail(double statistic, double top_freedom, double bottom_freedom);

}  // namespace docalc::discovery
