#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <docalc/analysis/check.hpp>
#include <docalc/analysis/derive.hpp>
#include <docalc/analysis/graph/effects.hpp>

/// Problems to practise on. Each is drawn at random until the engine finds it to be of its topic.
namespace docalc {

enum class Topic : std::uint8_t {
  separation,
  rules,
  backdoor,
  frontdoor,
  identification,
  unidentifiable,
  counterfactual
};

struct ExerciseOptions {
  // clang-format off
  std::string topic = option(&topic, {"topic", "separation|rules|backdoor|frontdoor|identification|unidentifiable|counterfactual", "What to practise"}, "identification");
  std::size_t difficulty = option(&difficulty, {"difficulty", "N", "1, 2 or 3", {1, 3}}, 1);
  std::size_t seed = option(&seed, {"seed", "N", "The same seed gives the same problem", {0, UINT32_MAX}}, 1);
  Strings students = option(&students, {"student", "NAME", "Draw a problem for this student"});
  std::size_t hints = option(&hints, {"hints", "N", "Give up to N hints"});
  std::optional<std::string> answer = option(&answer, {"answer", "ANSWER", "Mark this: yes, no, a set, none, a formula, a derivation, or not identifiable"});
  bool solution = option(&solution, {"solution", "", "Give the worked solution"});
  // clang-format on
};

/// "left = right" by a rule, whether or not the rule allows it.
struct ProposedStep {
  Rule rule;
  Term left;
  Term right;
};

struct Marking {
  enum class Verdict : std::uint8_t { right, wrong, undecided };

  Verdict verdict;
  std::optional<SetsAnswer> set;       ///< The test of a set that was given.
  std::optional<CheckResult> checked;  ///< That of a derivation, or of a formula as one step from the query.
  bool is_derivation = false;
};

struct Exercise {
  enum class Form : std::uint8_t { yes_or_no, set, formula };

  Topic topic;
  Problem problem;
  Effect effect;                    ///< That of X on Y.
  std::optional<Separation> claim;  ///< What a question of yes or no turns on.
  std::optional<ProposedStep> step;
  /// Whether the answer is yes, or a set or a formula exists. A step is true only by the kernel's theorem.
  bool is_affirmed = false;
  std::string student;
  std::optional<std::string> same_as;   ///< An earlier student who has drawn the same problem.
  std::optional<DeriveResult> derived;  ///< If the answer is a formula, or that there is none.
  std::optional<Marking> mark;

  Form form() const { return claim ? Form::yes_or_no : topic == Topic::backdoor ? Form::set : Form::formula; }
  /// The answers that are words.
  Strings choices() const;
  /// One that is marked right.
  std::string answer() const;
};

struct ExerciseResult {
  ExerciseOptions options;
  std::vector<Exercise> exercises;  ///< One for each student.

  /// A wrong answer is a flaw.
  Outcome outcome() const;
};

ExerciseResult exercise(const ExerciseOptions& options);

/// Throws InputError for an answer that is not of the exercise's form.
Marking marked(const Exercise& exercise, const std::string& answer);

}  // namespace docalc
