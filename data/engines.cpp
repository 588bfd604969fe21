#include <docalc/data/engines.hpp>

namespace docalc {

std::function<void(std::string_view)>& sql_log() {
  static std::function<void(std::string_view)> log;
  return log;
}

std::atomic<int>& RemoteWork::count() {
  static constinit std::atomic<int> running = 0;
  return running;
}

}  // namespace docalc
