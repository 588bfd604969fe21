#include <algorithm>
#include <cctype>
#include <filesystem>
#include <ranges>

#include <docalc/base/option.hpp>
#include <docalc/base/text.hpp>
#include <docalc/data/address.hpp>
#include <docalc/render/derive/derive.hpp>
#include <docalc/render/estimate/report.hpp>
#include <docalc/render/graph/independencies.hpp>
#include <fmt/format.h>

namespace docalc {
namespace {

std::string file_name(const std::string& path) {
  const std::optional<DataAddress> address = DataAddress::of(path);
  if (address && address->is_remote()) return shown_location(path);
  const std::string scheme = address ? address->scheme + ':' : "";
  return scheme + std::filesystem::path(path.substr(scheme.size())).filename().string();
}

void strip_folders(std::string& text, const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    const std::string name = file_name(path);
    for (auto at = text.find(path); name != path && at != std::string::npos;
         at = text.find(path, at + name.size()))
      text.replace(at, path.size(), name);
  }
}

void strip_folders(EstimateResult& result, const std::vector<std::string>& paths) {
  for (Estimate& estimate : result.estimates) {
    for (EstimateSource& source : estimate.sources) strip_folders(source.name, paths);
    for (std::string& warning : estimate.findings.warnings) strip_folders(warning, paths);
    for (std::string& assumption : estimate.findings.assumptions) strip_folders(assumption, paths);
  }
  for (auto& answer : result.across) {
    for (auto& [cases, member, failure] : answer.possibilities) {
      strip_folders(failure, paths);
      if (member) strip_folders(*member, paths);
    }
  }
}

std::string shell_word(std::string_view word) {
  const auto is_plain = [](char byte) {
    return std::isalnum(static_cast<unsigned char>(byte)) != 0 ||
           std::string_view("_-+.,:/=").find(byte) != std::string_view::npos;
  };
  if (std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string quoted = "'";
  for (const char byte : word) quoted += byte == '\'' ? std::string("'\\''") : std::string(1, byte);
  return quoted + "'";
}

Phrase identification_in_words(const Problem& problem, const Estimate& estimate) {
  if (estimate.method == Method::iv) {
    return {
        "The graph makes {} an instrument{}, so this is a local effect, in those whose treatment it changes.",
        in_words(estimate.instruments),
        estimate.covariates->empty() ? Phrase()
                                     : Phrase(" given {}", in_words(*estimate.covariates, SIZE_MAX))};
  }
  const char* const grounds = problem.premises->assumptions.empty() ? "" : " and the stated assumptions";
  if (!estimate.covariates)
    return {"By the graph{}, it is identified by a formula that was derived and checked.", grounds};
  if (estimate.covariates->empty()) return {"By the graph{}, it needs no adjustment.", grounds};
  return {"By the graph{}, it is identified by adjusting for {}.", grounds,
          in_words(*estimate.covariates, SIZE_MAX)};
}

std::string data_in_words(const Estimate& estimate) {
  std::vector<std::string> sentences;
  for (const auto& [name, rows, design] : estimate.sources) {
    sentences.push_back(fmt::format("The data came from {}: {}.", file_name(name), rows.summary()));
    if (!design.sizes.empty())
      sentences.push_back(fmt::format("The analysis followed their design: {}.", describe_design(design)));
  }
  return fmt::to_string(fmt::join(sentences, " "));
}

std::string test_in_words(const StudyRecord& study) {
  if (!study.test || study.test->tests.empty()) return "The graph was not tested against the data.";
  return fmt::format(
      "We tested {} that the graph implies, at the level {} with Holm's correction, and the data rejected "
      "{}.",
      counted(study.test->tests.size(), "independence", "independencies"), study.test->alpha,
      study.test->failures == 0 ? "none" : std::to_string(study.test->failures));
}

}  // namespace

EstimateResult without_folders(EstimateResult result) {
  std::vector<std::string> paths;
  for (const Estimate& estimate : result.estimates) {
    for (const EstimateSource& source : estimate.sources) paths.push_back(source.name);
  }
  if (result.study) {
    paths = result.study->files;
    strip_folders(result.study->untested, paths);
  }
  std::ranges::sort(paths, std::greater(), &std::string::size);  // One path may end with another.
  strip_folders(result, paths);
  return result;
}

Phrase methods_of(const EstimateResult& result, const Estimate& estimate) {
  const EstimateRow& row = estimate.rows[estimate.headline.value_or(0)];
  const Phrase asked = title_of(estimate);
  std::vector<Phrase> sentences{
      {"We drew a causal graph, and estimated {}.", asked},
      identification_in_words(result.problem, estimate),
      data_in_words(estimate),
      fmt::format("We used {}, with standard errors from {}.", describe_method(result, estimate),
                  estimate.method == Method::plugin ? "the replicates" : "the influence function")};
  for (const auto& [option, value] : result.study->options) {
    if (option.ends_with("terms"))
      sentences.push_back(
          {"The {} had the terms {}.", option == "terms" ? "models" : "outcome model", value});
  }
  if (estimate.headline) {
    sentences.emplace_back(fmt::format("The estimate was {} ({:.4g}% confidence interval {}).",
                                       to_precision(row.estimate, row.std_error), 100 * result.level,
                                       interval_text(row.interval, row.std_error)));
  }
  sentences.emplace_back("We assumed the following.");
  sentences.insert(sentences.end(), estimate.findings.assumptions.begin(),
                   estimate.findings.assumptions.end());
  if (estimate.sensitivity && (estimate.sensitivity->robustness_value || estimate.sensitivity->e_value))
    sentences.push_back(sensitivity_in_words(*estimate.sensitivity));
  sentences.emplace_back(test_in_words(*result.study));
  sentences.push_back({"All was computed with docalc {}.", result.study->version});
  return joined(std::move(sentences), " ");
}

std::string command_of(const EstimateResult& result) {
  constexpr std::size_t width = 76;
  std::string command = "docalc estimate " + shell_word(file_name(result.problem.source.name()));
  std::size_t used = command.size();
  for (const auto& [option, value] : result.study->options) {
    if (option == "report") continue;
    std::string words = option_named(option);
    if (!value.empty())
      words += (value.front() == '-' ? "=" : " ") + shell_word(option == "data" ? file_name(value) : value);
    const bool breaks = used + words.size() > width;
    command += (breaks ? " \\\n  " : " ") + words;
    used = (breaks ? 2 : used + 1) + words.size();
  }
  return command;
}

void tell_study(Page& page, const EstimateResult& result) {
  const StudyRecord& study = *result.study;
  const auto part = [&](const char* title) {
    page.gap();
    page.heading(Page::Level::title, strong(title));
    page.gap();
  };
  const auto is_answered = [](const Estimate& estimate) { return !estimate.refusal; };
  if (std::ranges::any_of(result.estimates, is_answered)) part("Methods");
  for (const Estimate& estimate : result.estimates | std::views::filter(is_answered)) {
    page.about(estimate.graph);
    page.paragraph(methods_of(result, estimate));
    page.gap();
  }
  part("The graph and the proof");
  study.proof ? tell_proofs(page, *study.proof) : page.paragraph({"There is no proof: {}.", study.unproved});
  part("The graph against the data");
  study.test ? tell_test(page, *study.test) : page.paragraph({"It was not tested: {}.", study.untested});
  part("To repeat this");
  page.paragraph({"With docalc {}, and the files in one folder:", study.version});
  page.verbatim(command_of(result) + '\n');
}

}  // namespace docalc
