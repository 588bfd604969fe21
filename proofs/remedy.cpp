#include <array>

#include <docalc/proofs/remedy.hpp>

namespace docalc {

std::string_view name_of(Remedy::Kind kind) {
  constexpr std::array names = {"measure", "experiment", "rule_out"};
  return names.at(static_cast<std::size_t>(kind));
}

}  // namespace docalc
