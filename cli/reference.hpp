#pragma once

#include <string>

#include "command.hpp"

/// Texts that are made from the table of commands, so that they cannot fall behind it.
namespace docalc::cli {

/// What the options that all commands share are set to.
struct CommonArguments {
  std::string format;
  std::optional<std::string> output;
  std::string colour = "auto";
};

/// The command's own options, and the shared ones.
std::vector<Option> all_options(const Command& command, CommonArguments& common);

/// The man page, in roff.
std::string man_page(const Command& program);
/// A completion script for bash or zsh.
std::string completion_script(const Command& program, const std::string& shell);

}  // namespace docalc::cli
