#include <utility>

#include <docalc/base/interrupt.hpp>

namespace docalc {
namespace {

thread_local InterruptHook* innermost = nullptr;

}  // namespace

InterruptHook::InterruptHook(std::function<void()> hook)
    : hook_(std::move(hook)), outer_(std::exchange(innermost, this)) {}

InterruptHook::~InterruptHook() { innermost = outer_; }

void checkpoint() {
  if (innermost != nullptr) innermost->hook_();
}

}  // namespace docalc
