#pragma once

#include <cstdint>
#include <functional>
#include <random>
#include <string_view>

#include <docalc/numeric/regression/sample.hpp>

namespace docalc {

/// How long, random work is run.
struct Work {
  std::uint64_t seed = 1;
  std::size_t threads = 0;
  std::function<void(std::string_view)> progress;  ///< Called on the caller's thread only.

  /// `parallel_for`, with word of how far it is.
  void run(std::string_view what, std::size_t count, const std::function<void(std::size_t)>& task) const;
};

/// Random numbers that, unlike the standard distributions', are the same in every library.
class Draws {
 public:
  Draws(std::uint64_t seed, std::uint64_t stream);

  /// Strictly between 0 and 1.
  double uniform() { return (static_cast<double>(engine_() >> 12U) + 0.5) * 0x1p-52; }
  /// With this mean and variance, at least 1.
  double gamma(double shape);
  Rows permutation(std::size_t count);

 private:
  std::mt19937_64 engine_;
};

}  // namespace docalc
