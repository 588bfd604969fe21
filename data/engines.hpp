#pragma once

#include <atomic>
#include <functional>
#include <string_view>

/// What a host must know of the engines that compute counts.
namespace docalc {

/// Told each statement under `ReadOptions::explain`, before it is sent. A host sets it.
std::function<void(std::string_view)>& sql_log();

/// While one lives, a server is working for this process. A host that is asked to stop should then throw from
/// `checkpoint()` and not just exit, so that the server is told.
class RemoteWork {
 public:
  RemoteWork() { ++count(); }
  ~RemoteWork() { --count(); }
  RemoteWork(const RemoteWork&) = delete;
  RemoteWork& operator=(const RemoteWork&) = delete;

  /// A signal handler may ask.
  static bool is_running() { return count() > 0; }

 private:
  static std::atomic<int>& count();
};

}  // namespace docalc
