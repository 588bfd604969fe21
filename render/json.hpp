#pragma once

#include <string>

#include <nlohmann/json.hpp>

/// nlohmann-json is slow to compile, so only the files that write JSON include this.
namespace docalc {

/// Keeps its keys in the order in which they were set.
using Json = nlohmann::ordered_json;

/// The value on one line, with its line break.
inline std::string json_line(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace docalc
