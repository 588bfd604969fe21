#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace docalc {

/// Where a database is: duckdb:FILE or SCHEME://..., with #TABLE after it or without.
struct DataAddress {
  std::string scheme;  ///< In lower case.
  std::string text;    ///< Without the table. It may hold a password.
  std::optional<std::string> table;

  /// Nothing for the name of a file.
  static std::optional<DataAddress> of(std::string_view location);

  bool is_remote() const { return scheme != "duckdb"; }
  /// Whether it is certain where a password would end.
  bool is_clear() const;
  /// Without the table, the password, and the settings, among which there may be one.
  std::string shown() const;
};

/// The location with any password left out.
std::string shown_location(const std::string& location);

/// What a query file in this folder means by a location. The file may come from a stranger, so an address on
/// a network is an InputError unless it is among the allowed ones.
std::filesystem::path located(const std::string& location, const std::filesystem::path& folder,
                              std::span<const std::string> allowed);

}  // namespace docalc
