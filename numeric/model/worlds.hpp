#pragma once

#include <map>
#include <vector>

#include <docalc/symbolic/term.hpp>

namespace docalc {

/// The worlds that some events speak of, each once, with nested ones taken out.
struct ParallelWorlds {
  /// A variable is set to the event's value, or, if that is random, to what it is in the world `source`.
  struct Setting {
    Event event;
    std::size_t source = 0;
  };
  using World = std::map<Node, Setting>;

  std::vector<World> worlds;  ///< A setting's source comes before the world that has it.

  /// The index of the world with these settings, which is added if it is new.
  std::size_t add(const Events& settings);
  /// The world of one of the term's outcomes or observations.
  std::size_t add(const Term& term, const Event& event) { return add(joined(term.actions, event.world)); }

 private:
  std::map<Events, std::size_t> indices_;
};

}  // namespace docalc
