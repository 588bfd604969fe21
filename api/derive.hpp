#pragma once

#include <string>
#include <vector>

#include <docalc/api/outcome.hpp>
#include <docalc/api/problem.hpp>
#include <docalc/proofs/derive.hpp>
#include <docalc/render/style.hpp>

namespace docalc {

struct DeriveOptions {
  std::size_t budget = SearchSettings::default_budget;
  std::vector<std::string> use;    ///< Variables that the formula must mention.
  std::vector<std::string> avoid;  ///< Variables that it must not.
  std::size_t alternatives = 0;
};

struct DeriveResult {
  Problem problem;
  std::vector<Answer> answers;  ///< One for each query.

  Outcome outcome() const;
};

/// Answers the problem's queries. Throws InputError if it has none.
DeriveResult derive(const Problem& problem, const DeriveOptions& options = {});

std::string render(const DeriveResult& result, Format format, const Style& style = {});

}  // namespace docalc
