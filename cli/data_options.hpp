#pragma once

#include <optional>
#include <string>
#include <vector>

#include <docalc/api/data.hpp>
#include <docalc/base/error.hpp>

#include "command.hpp"

namespace docalc::cli {

/// --data and --categorical, which the reader's messages point to.
struct DataArguments {
  std::optional<std::string> path;
  std::vector<std::string> categorical;

  void add_to(Command& command) {
    command.options.push_back(
        {"--data", &path, "CSV", "The data, a column for each variable; - is standard input"});
    command.options.push_back({"--categorical", &categorical, "A,B",
                               "Columns that hold categories, whatever their cells look like"});
  }
  std::optional<Data> optional() const {
    return path ? std::optional(Data(*path, categorical)) : std::nullopt;
  }
  Data required() const {
    if (!path) throw InputError("this command needs data", "Name a CSV file with --data.");
    return Data(*path, categorical);
  }
};

}  // namespace docalc::cli
