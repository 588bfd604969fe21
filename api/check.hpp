#pragma once

#include <optional>
#include <string>
#include <vector>

#include <docalc/api/outcome.hpp>
#include <docalc/api/problem.hpp>
#include <docalc/base/error.hpp>
#include <docalc/proofs/check/checker.hpp>
#include <docalc/render/style.hpp>

namespace docalc {

struct CheckOptions {
  /// A text, Markdown or LaTeX document to check in place of the file's `proof` blocks.
  std::optional<Source> proof;
  std::size_t budget = default_step_budget;
  bool explain = false;  ///< Show the kernel's inferences for each proved step.
};

struct CheckResult {
  Graph graph;
  std::vector<CheckedProof> proofs;
  bool explain = false;

  Outcome outcome() const;
};

/// Judges every step of the problem's proofs, and whether they answer the queries that it states.
/// Throws InputError if there is no proof, or one cannot be read.
CheckResult check(const Problem& problem, const CheckOptions& options = {});

std::string render(const CheckResult& result, Format format, const Style& style = {});

/// The results for many files, such as a class's homework.
struct CheckBatch {
  struct Entry {
    std::string file;
    std::optional<CheckResult> result;
    std::optional<InputError> error;  ///< If it could not be read.
  };
  std::vector<Entry> entries;

  Outcome outcome() const;
};

/// Checks each problem's own proofs or, if there are documents, each of those against each problem. A file
/// that cannot be read becomes an entry with its error, and the others are still checked.
CheckBatch check_files(const std::vector<std::string>& problems, const std::vector<std::string>& documents,
                       const ProblemOptions& problem_options = {}, const CheckOptions& options = {});

/// Each file's report and, for more than one proof, a table of them all. With Detail::brief, only the table.
std::string render(const CheckBatch& batch, Format format, const Style& style = {});

}  // namespace docalc
