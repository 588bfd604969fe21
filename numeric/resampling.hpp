#pragma once

#include <cstdint>
#include <functional>
#include <random>
#include <string_view>
#include <vector>

#include <docalc/data/weights.hpp>

/// Folds and resamples. Both draw the units that rows stand for, in a time that grows with the rows alone.
namespace docalc {

/// How long, random work is run.
struct Execution {
  std::uint64_t seed = 1;
  std::size_t threads = 0;
  std::function<void(std::string_view)> progress;  ///< Called on the caller's thread only.
  double growth = 1;  ///< If the rows at hand are a sample of the data, how many times as many those are.

  /// Shows a bar, with "`what` 3 of 10".
  void report(std::string_view what, std::size_t number, std::size_t count) const;
  /// `parallel_for`, with word of how far it is.
  void run(std::string_view what, std::size_t count, const std::function<void(std::size_t)>& task) const;
};

/// Random numbers that, unlike the standard distributions', are the same in every library.
class Draws {
 public:
  Draws(std::uint64_t seed, std::uint64_t stream);

  /// Strictly between 0 and 1.
  double uniform() { return (static_cast<double>(engine_() >> 12U) + 0.5) * 0x1p-52; }
  std::size_t below(std::size_t count) { return engine_() % count; }
  /// With this mean and variance, at least 1.
  double gamma(double shape);
  double binomial(double trials, double chance);
  std::vector<std::uint32_t> permutation(std::size_t count);

 private:
  std::mt19937_64 engine_;
};

/// Some of the units of some rows.
struct Units {
  std::vector<std::uint32_t> rows;
  Weights weights;  ///< Indexed by row, and not by the position in `rows`.
};

struct Fold {
  Units training;
  Units held_out;
};

/// Deals the rows to the folds in turn, and gives one fold. If a row has more units than one, the others go
/// to folds at random, so every fold of one deal must be given the same draws. A cluster, if there are any
/// by row, goes whole to one fold.
Fold fold_of(Weights::Rows rows, const Weights& weights, std::size_t fold, std::size_t folds, Draws random,
             Weights::Values clusters = {});

enum class Resampling : std::uint8_t {
  multinomial,  ///< Efron's: as many units, drawn with replacement. Weights must be whole numbers.
  bayesian,     ///< Rubin's: an exponential weight for each unit, so that no row is ever left out.
};

/// Draws new weights for the rows of each sample, and runs a replicate on them; and that `count` times.
/// Replicates run at once. Their weights depend on nothing but the seed and their index.
void bootstrap(const std::vector<Weights>& samples, Resampling resampling, std::size_t count,
               const Execution& execution,
               const std::function<void(std::size_t index, const std::vector<Weights>& drawn)>& replicate);

}  // namespace docalc
