#include "commands.hpp"

int main(int argc, char** argv) {
  using namespace docalc::cli;
  Command program{.name = "docalc",
                  .summary = "A do-calculus engine that proves its answers",
                  .examples = {"docalc derive smoking.causal", "docalc derive --help"},
                  .subcommands = commands()};
  program.subcommands.push_back(
      {.name = "graph",
       .summary = "Ask about a graph, convert it or draw it",
       .examples = {"docalc graph adjust study.dagitty", "docalc graph adjust --help"},
       .subcommands = graph_verbs()});
  return run_program(program, argc, argv);
}
