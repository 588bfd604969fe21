#pragma once

#include <optional>

#include <docalc/numeric/model/circuit.hpp>

namespace docalc {

/// The distribution of an expectation's variable, given the evidence.
struct NormalLaw {
  Rational mean;
  Rational variance;
  bool possible = true;  ///< False if the evidence cannot happen.
};

/// Solves the circuit of an expectation exactly, if it is linear in normal noise once its actions and
/// evidence are put in. Abduction is conditioning: noise that the evidence leaves open keeps its
/// distribution.
std::optional<NormalLaw> solve_linear_gaussian(const Model& model, const Circuit& circuit);

}  // namespace docalc
