#pragma once

#include <functional>

namespace docalc {

/// Lets a host stop long work. While this object lives, `checkpoint()` on the same thread calls the
/// hook, which stops the work by throwing.
class InterruptHook {
 public:
  explicit InterruptHook(std::function<void()> hook);
  ~InterruptHook();
  InterruptHook(const InterruptHook&) = delete;
  InterruptHook& operator=(const InterruptHook&) = delete;

 private:
  friend void checkpoint();
  std::function<void()> hook_;
  InterruptHook* outer_;
};

/// Loops that can run long call this now and then. It may throw whatever the host's hook throws.
void checkpoint();

}  // namespace docalc
