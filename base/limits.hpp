#pragma once

#include <cstddef>

/// Limits on input that several layers share. docs/limits.md gives the reasons.
namespace docalc::limits {

inline constexpr std::size_t source_bytes = std::size_t{256} << 20U;
inline constexpr int nesting = 200;
inline constexpr std::size_t edges = 10'000'000;

}  // namespace docalc::limits
