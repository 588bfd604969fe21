#include "commands.hpp"
#include "reference.hpp"

int main(int argc, char** argv) {
  using namespace docalc::cli;
  Command program{
      .name = "docalc",
      .summary = "A do-calculus engine that proves its answers",
      .examples = {"docalc derive smoking.causal", "docalc check smoking.causal --proof homework.tex",
                   "docalc estimate study.causal --data study.csv", "docalc derive --help"},
      .subcommands = commands()};
  program.subcommands.push_back(
      {.name = "graph",
       .summary = "Ask about a graph, convert it or draw it",
       .examples = {"docalc graph adjust study.dagitty", "docalc graph adjust --help"},
       .subcommands = graph_verbs()});
  std::string shell;
  program.subcommands.push_back({.name = "completion",
                                 .summary = "Print a completion script for a shell",
                                 .examples = {"source <(docalc completion bash)"},
                                 .options = {{"SHELL", &shell, "", "The shell", {"bash", "zsh"}}},
                                 .run = [&](Console& console) {
                                   console.print(completion_script(program, shell));
                                   return docalc::Outcome::answered;
                                 }});
  program.subcommands.push_back({.name = "man",
                                 .summary = "Print the man page",
                                 .examples = {"docalc man | man -l -"},
                                 .run = [&](Console& console) {
                                   console.print(man_page(program));
                                   return docalc::Outcome::answered;
                                 }});
  return run_program(program, argc, argv);
}
