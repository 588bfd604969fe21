#pragma once

#include <docalc/proofs/check/diagnose.hpp>
#include <docalc/proofs/check/elaborate.hpp>
#include <docalc/proofs/check/refute.hpp>
#include <docalc/symbolic/knowledge.hpp>

namespace docalc {

enum class StepVerdict : std::uint8_t { ok, wrong_reason, invalid, unproved };
enum class ProofVerdict : std::uint8_t { valid, invalid, unproved, unfinished };

/// The names in JSON, such as "wrong_reason".
std::string_view name_of(StepVerdict verdict);
std::string_view name_of(ProofVerdict verdict);

/// A separation that a reason asserts, and a path that refutes it.
struct FalseSeparation {
  StatedSeparation stated;
  Path path;
};

struct CheckedStep {
  StepVerdict verdict = StepVerdict::unproved;
  Attempt attempt;
  std::vector<FalseSeparation> false_separations;
  std::vector<StatedIndependence> false_independences;  ///< Each was refuted in a model.
  Refutation refutation;                                ///< Unless it is proved.
  Diagnosis diagnosis;                                  ///< If it is invalid.
};

/// A query, and the terms that keep a proof from answering it.
struct Goal {
  Expression query;
  std::vector<Expression> missing;
};

struct CheckedProof {
  WrittenProof written;
  std::vector<CheckedStep> steps;  ///< One for each written step.
  std::vector<Goal> goals;

  ProofVerdict verdict() const;
  const Expression& left(std::size_t step) const {
    return written.formulas[written.steps[step].left].resolved.expression;
  }
  const Expression& right(std::size_t step) const {
    return written.formulas[written.steps[step].right].resolved.expression;
  }
};

/// The work that one step may take, counted in terms handled. The default is a few seconds' worth.
inline constexpr std::size_t default_step_budget = 4'000'000;

/// Judges each step by itself, so that one after a false step still gets its own verdict.
CheckedProof check_proof(const Graph& graph, WrittenProof written, std::size_t budget = default_step_budget);

/// Sets each query as a goal of the proofs that state an equation about it, or else of the last. What any of
/// them has proved counts towards it.
void set_goals(std::vector<CheckedProof>& proofs, const Graph& graph, const Knowledge& knowledge,
               const std::vector<Expression>& queries);

}  // namespace docalc
