#pragma once

#include <memory>

#include <docalc/numeric/regression/glm.hpp>

namespace docalc {

/// Gradient-boosted trees that learn what a smooth model has missed. Trees are added only while they improve
/// on rows held out, so there may be none. XGBoost grows them, on one thread; it is loaded at the first use.
class Boosting {
 public:
  /// Throws InputError if XGBoost is not installed.
  Boosting(const Glm& smooth, const NodeSet& variables);

  /// The smooth model's and the trees' together.
  Numbers means(const Inputs& inputs, std::span<const Row> rows) const;

 private:
  using Handle = std::unique_ptr<void, int (*)(void*)>;
  Handle matrix(const Inputs& inputs, std::span<const Row> rows) const;

  const Glm& smooth_;
  std::vector<Node> variables_;
  Numbers centres_;  ///< XGBoost works in single precision.
  double unit_ = 1;  ///< What 1 from the trees adds to the predictor.
  Handle booster_{nullptr, nullptr};
  unsigned trees_ = 0;
};

}  // namespace docalc
