#include <docalc/numeric/model/worlds.hpp>

namespace docalc {

std::size_t ParallelWorlds::add(const Events& settings) {
  if (const auto found = indices_.find(settings); found != indices_.end()) return found->second;
  World world;
  for (const Event& event : settings)
    world[event.variable] = {event, event.value.kind == Value::Kind::random ? add(event.world) : 0};
  worlds.push_back(std::move(world));
  return indices_[settings] = worlds.size() - 1;
}

}  // namespace docalc
