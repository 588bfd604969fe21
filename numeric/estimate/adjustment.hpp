#pragma once

#include <memory>
#include <optional>

#include <docalc/numeric/estimate/rest.hpp>
#include <docalc/numeric/regression/glm.hpp>
#include <docalc/numeric/resampling.hpp>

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
/// It is missing where an outcome is.
Column response_of(const Sample& sample, const Events& outcomes);

/// The term's value if doing were seeing. Continuous conditions enter as lines, or as curves if `curved`.
/// Nothing if the data have no such rows.
std::optional<double> association(const Sample& whole, const Term& term, bool curved);
/// The same as a weighted mean, if all conditions are discrete.
std::optional<Averaged> association_by_row(const Sample& sample, const Term& term);

/// The models of the treatment and of the outcome, by which confounding is adjusted for.
struct NuisanceModels {
  Method method = Method::dml;
  NodeSet covariates;
  std::optional<RegressionTerms> terms;          ///< Of both models. Main effects unless they are given.
  std::optional<RegressionTerms> outcome_terms;  ///< Of the whole outcome model, with the treatment.
  Execution execution;
  bool traces_outcomes = false;  ///< Each estimate is to have its `Dependence`.

  bool models_outcome() const { return method != Method::ipw; }
  bool weights_rows() const { return method != Method::regression; }
  /// Whether it fits regressions with given terms, as published analyses do.
  bool is_classical() const { return method != Method::dml && method != Method::plugin; }
  RegressionTerms covariate_terms(const Sample& sample) const {
    return terms ? *terms : main_effects(sample, covariates);
  }
  /// Fits a regression, and says aloud which terms it dropped. `name` is as in "the outcome model".
  Glm fit(const Sample& sample, const RegressionTerms& right_side, Rows rows,
          std::span<const double> response, Family family, const std::string& name,
          Diagnostics& diagnostics) const;
};

/// Estimates means under treatment by adjustment, in one sample. Fitted models serve all the means.
class Adjuster {
 public:
  virtual ~Adjuster() = default;
  struct Found {
    double value = 0;
    Numbers influence;
    Dependence dependence;  ///< If the models trace outcomes.
  };

  /// The mean's subgroup is left to the caller.
  virtual Found estimate(const Mean& mean) = 0;
  virtual void report_balance() = 0;
};

/// For discrete treatments.
std::unique_ptr<Adjuster> compare_arms(const Sample& sample, const NodeSet& treatments,
                                       const NuisanceModels& models, Diagnostics& diagnostics);
/// For one continuous treatment.
std::unique_ptr<Adjuster> dose_response(const Sample& sample, Node treatment, const NuisanceModels& models,
                                        Diagnostics& diagnostics);

/// The dependence of an estimate on these rows alone, as one on the whole sample.
Dependence widened(const Dependence& dependence, const Rows& rows, const Sample& whole);

}  // namespace docalc
