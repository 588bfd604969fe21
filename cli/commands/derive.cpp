#include <memory>

#include <docalc/api/derive.hpp>
#include <fmt/core.h>

#include "command.hpp"

namespace docalc::cli {
namespace {

struct Arguments {
  std::vector<std::string> files;
  ProblemOptions problem;
  DeriveOptions derive;
  bool brief = false;
};

Outcome run(const Arguments& arguments, Console& console) {
  Style style = console.style();
  if (arguments.brief) style.detail = Detail::brief;
  Outcome outcome = Outcome::answered;
  for (const std::string& file : arguments.files) {
    const auto job = [&] {
      const DeriveResult result =
          derive(load_problem(read_source(file), arguments.problem), arguments.derive);
      if (arguments.files.size() > 1 && console.format() == Format::text) {
        console.print(fmt::format("{}==> {} <==\n", &file == &arguments.files.front() ? "" : "\n", file));
      }
      console.print(render(result, console.format(), style));
      return result.outcome();
    };
    outcome = worse(outcome, Console::attempt(job));
  }
  return outcome;
}

}  // namespace

Command derive_command() {
  const auto arguments = std::make_shared<Arguments>();
  Command command{
      .name = "derive",
      .summary = "Say whether each query is identifiable, and prove it",
      .examples = {"docalc derive smoking.causal",
                   "docalc derive model.dagitty --query 'E[Y | do(X=1)] - E[Y | do(X=0)]'",
                   "echo 'dag { X -> Y  X <-> Y } query P(Y | do(X))' | docalc derive - --format json"},
      .options = {{"FILE", &arguments->files, "", "Query files or graphs; - is standard input"},
                  {"--brief", &arguments->brief, "", "Print the formula alone"},
                  {"--budget", &arguments->derive.budget, "STATES",
                   fmt::format("How far to search for a short proof; {} by default",
                               SearchSettings::default_budget)},
                  {"--use", &arguments->derive.use, "A,B", "Find a formula that uses these variables"},
                  {"--avoid", &arguments->derive.avoid, "A,B", "Find a formula without these variables"},
                  {"--alternatives", &arguments->derive.alternatives, "N",
                   "Look for up to N other formulas"}},
      .formats = {Format::text, Format::json},
      .run = [arguments](Console& console) { return run(*arguments, console); }};
  add_problem_options(command, arguments->problem);
  return command;
}

}  // namespace docalc::cli
