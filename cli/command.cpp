#include "command.hpp"

#include <new>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "reference.hpp"

namespace docalc::cli {
namespace {

struct Invocation : CommonArguments {
  const Command* command = nullptr;
};

void declare(CLI::App& app, const Option& option) {
  const auto add = [&]<class Value>(Value* target) {
    if constexpr (std::is_same_v<Value, bool>) {
      return app.add_flag(option.names, *target, option.help);
    } else {
      CLI::Option* const added =
          app.add_option(option.names, *target, option.help)->type_name(option.value_name);
      if constexpr (std::is_same_v<Value, std::size_t> || std::is_same_v<Value, std::optional<std::size_t>>) {
        added->check(
            [](const std::string& text) { return text.starts_with('-') ? "it cannot be negative" : ""; });
      }
      return added;
    }
  };
  CLI::Option* const added = std::visit(add, option.target);
  if (!option.choices.empty()) {
    added->check(CLI::IsMember(option.choices).description(""))
        ->type_name(fmt::format("{}", fmt::join(option.choices, "|")));
  }
  if (option.names.starts_with('-')) {
    added->allow_extra_args(false);
  } else {
    added->required();
  }
}

void declare(CLI::App& app, const Command& command, Invocation& invocation) {
  if (!command.examples.empty())
    app.footer(fmt::format("Examples:\n  {}", fmt::join(command.examples, "\n  ")));
  for (const Option& option : all_options(command, invocation)) declare(app, option);
  for (const Command& subcommand : command.subcommands) {
    declare(*app.add_subcommand(subcommand.name, subcommand.summary), subcommand, invocation);
  }
  if (command.run) {
    app.callback([&] { invocation.command = &command; });
  } else {
    app.require_subcommand(0, 1);
  }
}

Outcome run(const Invocation& invocation) {
  const Command& command = *invocation.command;
  const Format usual = command.formats.empty() ? Format::text : command.formats.front();
  Console console(invocation.format.empty() ? usual : format_named(invocation.format), invocation.output,
                  invocation.colour);
  const Outcome outcome = Console::attempt([&] { return command.run(console); });
  console.finish(outcome);
  return outcome;
}

}  // namespace

std::vector<Option> all_options(const Command& command, CommonArguments& common) {
  std::vector<Option> options = command.options;
  if (command.formats.empty()) return options;
  std::vector<std::string> formats;
  formats.reserve(command.formats.size());
  for (const Format format : command.formats) formats.emplace_back(name_of(format));
  options.push_back({"--format", &common.format, "",
                     fmt::format("The form of the output; {} by default", formats.front()), formats});
  options.push_back({"-o,--output", &common.output, "FILE", "Write to this file, whole or not at all"});
  options.push_back(
      {"--color", &common.colour, "", "Colour text; auto does on a terminal", {"auto", "always", "never"}});
  return options;
}

void add_problem_options(Command& command, ProblemOptions& options) {
  command.options.push_back(
      {"-q,--query", &options.queries, "EXPRESSION", "Ask this in place of the file's queries; repeatable"});
  command.options.push_back({"--latent", &options.latent, "U,V", "Treat these nodes as hidden"});
}

int run_program(const Command& program, int argc, char** argv) {
  Outcome outcome = Outcome::bad_input;
  try {
    CLI::App app(program.summary, program.name);
    app.get_formatter()->column_width(32);
    app.set_version_flag("--version", "docalc " DOCALC_VERSION);
    Invocation invocation;
    declare(app, program, invocation);
    try {
      app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app.exit(error) == 0 ? 0 : static_cast<int>(outcome);
    }
    if (invocation.command == nullptr) {
      Console::note(app.help());
    } else {
      outcome = Console::attempt([&] { return run(invocation); });
    }
  } catch (const std::system_error& error) {
    Console::note(fmt::format("docalc: {}", error.what()));
  } catch (const std::bad_alloc&) {
    Console::note("docalc: out of memory");
    outcome = Outcome::undecided;
  } catch (const std::exception& error) {
    Console::note(fmt::format("docalc: no answer, because of a fault in docalc itself: {}", error.what()));
    outcome = Outcome::undecided;
  }
  return static_cast<int>(outcome);
}

}  // namespace docalc::cli
