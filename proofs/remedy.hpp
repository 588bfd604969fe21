#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace docalc {

/// A change after which a query is identifiable, and of which no part can be spared.
struct Remedy {
  enum class Kind : std::uint8_t { measure, experiment, rule_out };
  Kind kind;
  std::string text;  ///< "measure Ability", "run an experiment on Z", "rule out X <-> Y"
};

/// "measure", "experiment" or "rule_out"
std::string_view name_of(Remedy::Kind kind);

}  // namespace docalc
