#pragma once

#include <optional>
#include <vector>

#include <docalc/numeric/estimate/adjustment.hpp>
#include <docalc/numeric/estimate/course.hpp>
#include <docalc/numeric/estimate/integrator.hpp>
#include <docalc/numeric/estimate/rest.hpp>

/// The ways from samples to estimates.
namespace docalc {

/// Whether `estimate_adjusted` can take the queries' terms in these data: subgroups must be discrete, and a
/// continuous treatment must be the only one, and be given to everyone.
bool can_adjust(const Sample& sample, const std::vector<Expression>& queries);

/// By regressions with given terms. Each query is arithmetic on terms that are `Mean`s, with constants for
/// all values and the same treatments or none. A subgroup has models of its own.
std::vector<Measured> estimate_adjusted(const Sample& sample, const std::vector<Expression>& queries,
                                        const NuisanceModels& models, Diagnostics& diagnostics);

/// Formulas with a constant for each value, and their data.
struct Estimands {
  const Graph& graph;
  const std::vector<Sample>& samples;
  SourceOf source_of;
  std::vector<Expression> formulas;
  Roles roles;
  NuisanceModels models;  ///< With terms, regressions on those take the place of the learners.
  /// The user named the method, and so trusts a plugin's models where an arm has no rows.
  bool is_chosen = false;
  Rest rest;  ///< If the one sample is a part of the data. Only `estimate_robustly` reads it.
};

/// Double machine learning for formulas that are arithmetic on means within means: regressions from
/// the inside out, each corrected by its weighted residuals, so that an error needs two wrong models.
/// Nothing, with no model fitted, if a formula has another shape.
std::optional<std::vector<Measured>> estimate_robustly(const Estimands& estimands, Diagnostics& diagnostics);

/// The same kind of estimate for formulas that are arithmetic on the `Regime`s of a graph, in one sample.
std::vector<Measured> estimate_regimes(const Estimands& estimands, const Graph& causes,
                                       Diagnostics& diagnostics);

/// The general method: the `Integrator`'s values, with standard errors from a Bayesian bootstrap, which never
/// empties a stratum. They include the error of Monte Carlo integration.
std::vector<Measured> estimate_by_plugin(const Estimands& estimands, std::size_t replicates,
                                         Diagnostics& diagnostics);

/// The effect of one unit of the treatment, by two-stage least squares; with one instrument and no
/// covariates, that is Wald's ratio. Without terms, the covariates' part is learned. The standard error, the
/// first-stage F and the Anderson-Rubin set, which go into the diagnostics, are all robust to
/// heteroskedasticity, and follow the sampling design.
Measured two_stage_slope(const Sample& sample, const Events& outcomes, Node treatment,
                         const NodeSet& instruments, const NuisanceModels& models, double level,
                         Diagnostics& diagnostics);

}  // namespace docalc
