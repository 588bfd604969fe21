#pragma once

#include <docalc/numeric/estimate/findings.hpp>
#include <docalc/numeric/estimate/integrator.hpp>
#include <docalc/numeric/regression/work.hpp>

namespace docalc {

/// The general method: the `Integrator`'s values, with standard errors from a Bayesian bootstrap, which never
/// empties a stratum. They include the error of Monte Carlo integration.
std::vector<Measured> estimate_by_plugin(const Graph& graph, const std::vector<Sample>& samples,
                                         const SourceOf& source_of, const std::vector<Expression>& formulas,
                                         std::size_t replicates, const Work& work, Findings& findings);

}  // namespace docalc
