#pragma once

#include <docalc/numeric/discovery/background.hpp>
#include <docalc/numeric/discovery/independence.hpp>

namespace docalc::discovery {

/// All subsets of the candidates are tried.
inline constexpr std::size_t most_icp_candidates = 20;

/// Invariant causal prediction (Peters, Bühlmann and Meinshausen 2016): the variables that are in every set
/// given which the target follows one linear model in all environments. With a chance of 1 - alpha all are
/// its parents. Nothing if no set is invariant. The target has one column, and the environment is discrete.
std::optional<NodeSet> invariant_causes(const Statistics& statistics, Node target, Node environment,
                                        const NodeSet& candidates, double alpha,
                                        const Settings& settings = {});

}  // namespace docalc::discovery
