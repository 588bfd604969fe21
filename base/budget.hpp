#pragma once

#include <cstddef>

namespace docalc {

/// An allowance of work, counted in states rather than seconds so that results repeat.
class Budget {
 public:
  explicit Budget(std::size_t states) : left_(states) {}

  /// Takes from the allowance. False, with nothing left, if there was not that much.
  bool spend(std::size_t states = 1) {
    const bool enough = states <= left_;
    left_ = enough ? left_ - states : 0;
    return enough;
  }
  std::size_t left() const { return left_; }

 private:
  std::size_t left_;
};

}  // namespace docalc
