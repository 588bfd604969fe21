#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <system_error>

#include <CLI/CLI.hpp>
#include <docalc/base/rational.hpp>
#include <docalc/base/text.hpp>
#include <docalc/data/engines.hpp>
#include <fmt/format.h>
#include <gmp.h>

#include "commands.hpp"
#include "console.hpp"

namespace docalc::cli {
namespace {

using Kind = Parameter::Kind;

/// In plain digits, since CLI11 would take 010 for eight, and knows no 1e6.
std::string whole_number(const std::string& text) {
  const std::optional<Rational> number = Rational::parse(text);
  const bool grouped = text.find('.') != std::string::npos && text.find_first_of("eE") == std::string::npos;
  if (!number || grouped || number->denominator() != 1)
    throw CLI::ValidationError("expected a whole number, without thousands separators");
  if (number->sign() < 0) throw CLI::ValidationError("it cannot be negative");
  if (!number->numerator().fits_ulong_p()) throw CLI::ValidationError("it is too large");
  return number->to_string();
}

std::string fault_of_number(const std::string& text) {
  return Rational::parse(text) ? "" : "expected a number with a decimal point, such as 0.05";
}

void declare(CLI::App& app, const Flag& flag, Call& call) {
  const auto set = [&call, name = std::string(flag.option)](const auto& value) {
    call.arguments[name] = value;
  };
  if (flag.kind == Kind::flag) {
    app.add_flag_callback(flag.spelling, [set] { set(true); }, flag.help);
    return;
  }
  CLI::Option* added = nullptr;
  if (flag.repeats) {
    added =
        app.add_option_function<Strings>(flag.spelling, set, flag.help)->allow_extra_args(flag.is_operand());
  } else if (flag.kind == Kind::count) {
    added = app.add_option_function<std::size_t>(flag.spelling, set, flag.help)->transform(whole_number);
  } else if (flag.kind == Kind::number) {
    added = app.add_option_function<double>(flag.spelling, set, flag.help)->check(fault_of_number);
  } else {
    added = app.add_option_function<std::string>(flag.spelling, set, flag.help);
  }
  added->type_name(flag.value)->required(flag.is_operand());
  if (!flag.choices.empty()) added->check(CLI::IsMember(flag.choices).description(""));
}

/// Declares the commands that the words lead to, and returns the last. Throws InputError if a word that
/// should name a command names none.
const Command& declare(CLI::App& app, const Command& command, std::span<char*> words, const std::string& path,
                       Call& call) {
  std::string footer = "Examples:";
  for (const std::string_view example : command.examples) footer += fmt::format("\n  {} {}", path, example);
  app.footer(footer);
  for (const Flag& flag : command.flags()) declare(app, flag, call);
  const std::string word = words.empty() || *words.front() == '-' ? "" : words.front();
  const auto add = [&](const Command& one) {
    return app.add_subcommand(std::string(one.name), std::string(one.summary));
  };
  const auto named = std::ranges::find(command.subcommands, word, &Command::name);
  if (named != command.subcommands.end())
    return declare(*add(*named), *named, words.subspan(1), path + ' ' + word, call);
  std::vector<std::string> names;
  names.reserve(command.subcommands.size());
  for (const Command& subcommand : command.subcommands) names.push_back(add(subcommand)->get_name());
  if (names.empty() || word.empty()) return command;
  const auto near = nearest_word(word, names);
  throw InputError(fmt::format("there is no command {}", printable(word)),
                   near ? fmt::format("Did you mean {}?", *near)
                        : fmt::format("The commands are {}. Each has --help.", listed(names, SIZE_MAX)));
}

/// GMP would abort, and nothing may be thrown through it.
void* resized(void* block, std::size_t /*old*/, std::size_t size) {
  void* const moved = std::realloc(block, size);
  if (moved == nullptr) Console::stop_for_memory();
  return moved;
}

Outcome print(const std::string& text) {
  Console console(std::nullopt, "never");
  console.print(text);
  console.finish(true);
  return Outcome::answered;
}

Outcome run_program(int argc, char** argv) {
  const Command all = program();
  CLI::App app(std::string(all.summary), std::string(all.name));
  app.get_formatter()->column_width(32);
  app.set_version_flag("--version", "docalc " DOCALC_VERSION);
  Call call{.progress = Console::progress};
  const Command& command = declare(app, all, {argv + std::min(argc, 1), argv + argc}, "docalc", call);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {  // For --help and --version too.
    std::ostringstream text;
    if (app.exit(error, text, text) == 0) return print(text.str());
    Console::note(trimmed(without_passwords(text.str())));
    return Outcome::bad_input;
  }
  if (command.job != nullptr) return run(*command.job, std::move(call));
  if (command.name == "man") return print(man_page(all));
  if (command.name == "completion")
    return print(completion_script(all, std::get<std::string>(call.arguments["shell"])));
  Console::note(app.help());
  return Outcome::bad_input;
}

Outcome guarded(int argc, char** argv) try {
  mp_set_memory_functions([](std::size_t size) { return resized(nullptr, 0, size); }, resized, nullptr);
  spell_options_with(flag_spelling);
  sql_log() = [](std::string_view statement) { Console::note(statement); };
  return Console::attempt([&] { return run_program(argc, argv); });
} catch (const std::system_error& error) {
  // That is how a thread fails to start.
  if (error.code() == std::errc::resource_unavailable_try_again) Console::stop_for_memory();
  Console::note(fmt::format("docalc: {}", error.what()));
  return Outcome::bad_input;
} catch (const std::bad_alloc&) {
  Console::stop_for_memory();
} catch (const std::exception& error) {
  Console::note(fmt::format("docalc: no answer, because of a fault in docalc itself: {}", error.what()));
  return Outcome::undecided;
}

}  // namespace
}  // namespace docalc::cli

int main(int argc, char** argv) { return static_cast<int>(docalc::cli::guarded(argc, argv)); }
