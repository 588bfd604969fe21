#pragma once

#include <docalc/symbolic/mechanism.hpp>

namespace docalc {

/// One of the distributions that `~` can name, with its parameters. The standard library's are not used, as
/// their draws differ between its versions.
struct NamedDistribution {
  Mechanism::Operation family;
  double a = 0;
  double b = 0;

  bool is_valid() const;
  /// The value for two independent numbers that are uniform between 0 and 1.
  double draw(double u, double v) const;
  /// The logarithm of the density, or of the chance for a coin.
  double log_density(double x) const;
};

}  // namespace docalc
