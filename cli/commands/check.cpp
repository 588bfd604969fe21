#include <filesystem>
#include <memory>

#include <docalc/api/check.hpp>
#include <docalc/base/text.hpp>
#include <fmt/core.h>

#include "command.hpp"

namespace docalc::cli {
namespace {

struct Arguments {
  std::vector<std::string> files;
  std::vector<std::string> documents;
  ProblemOptions problem;
  CheckOptions check;
  bool brief = false;
  bool fragment = false;
};

std::string extension_of(const std::string& file) {
  return case_folded(std::filesystem::path(file).extension().string());
}

Outcome run(const Arguments& arguments, Console& console) {
  // A shell spreads --proof *.tex over the files too, so a document among them is taken for one more proof.
  std::vector<std::string> problems;
  std::vector<std::string> documents = arguments.documents;
  for (const std::string& file : arguments.files) {
    const std::string extension = extension_of(file);
    const bool is_document = !problems.empty() && extension != extension_of(problems.front()) &&
                             (extension == ".tex" || extension == ".md" || extension == ".txt");
    (is_document ? documents : problems).push_back(file);
  }
  const CheckBatch batch = check_files(problems, documents, arguments.problem, arguments.check);
  Style style = console.style();
  style.fragment = arguments.fragment;
  if (arguments.brief) style.detail = Detail::brief;
  for (const CheckBatch::Entry& entry : batch.entries) {
    if (entry.error) Console::attempt([&]() -> Outcome { throw InputError(*entry.error); });
  }
  console.print(render(batch, console.format(), style));
  return batch.outcome();
}

}  // namespace

Command check_command() {
  const auto arguments = std::make_shared<Arguments>();
  Command command{
      .name = "check",
      .summary = "Judge each step of a derivation that a person or another tool wrote",
      .examples = {"docalc check proof.causal", "docalc check smoking.causal --proof homework.tex --explain",
                   "docalc check smoking.causal class/*.tex --brief"},
      .options =
          {{"FILE", &arguments->files, "",
            "Query files with proof blocks, or one query file and then documents; - is standard input"},
           {"--proof", &arguments->documents, "PROOF",
            "Check this text, Markdown or LaTeX document; repeatable"},
           {"--explain", &arguments->check.explain, "", "Show the kernel's inferences behind each step"},
           {"--brief", &arguments->brief, "", "Print only the verdict, or the table of many"},
           {"--fragment", &arguments->fragment, "", "Write LaTeX or HTML to paste into a document"},
           {"--budget", &arguments->check.budget, "WORK",
            fmt::format("How hard to try each step; {} by default", default_step_budget)}},
      .formats = {Format::text, Format::json, Format::html, Format::latex, Format::markdown},
      .run = [arguments](Console& console) { return run(*arguments, console); }};
  add_problem_options(command, arguments->problem);
  return command;
}

}  // namespace docalc::cli
