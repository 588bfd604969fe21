#pragma once

#include <optional>

#include <docalc/numeric/estimate/findings.hpp>
#include <docalc/numeric/regression/sample.hpp>

namespace docalc {

/// A term read as the mean outcome of some people under a treatment: E[Y | do(X=1), V=v], P(Y[X=0]=1 | X=1).
struct Mean {
  Events outcomes;
  Events treatments;
  Events factual;  ///< The treatments that those people really had: none of them, or all.
  Events subgroup;

  /// Nothing for a term that speaks of several worlds.
  static std::optional<Mean> of(const Term& term);
};

/// What is averaged: the outcome's values for an expectation, and else whether a row has the events.
Column response_of(const Sample& sample, const Events& outcomes);

/// The term's value if doing were seeing. Continuous conditions enter as lines, or as curves if `curved`.
/// Nothing if the data have no such rows.
std::optional<double> association(const Sample& sample, const Term& term, bool curved);

}  // namespace docalc
