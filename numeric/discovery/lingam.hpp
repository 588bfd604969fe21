#pragma once

#include <docalc/numeric/discovery/background.hpp>
#include <docalc/numeric/discovery/independence.hpp>

namespace docalc::discovery {

struct LingamResult {
  Pdag graph;
  NodeSet gaussian;  ///< The variables whose noise passes for Gaussian. An edge between two of them is
                     ///< undirected.
};

/// DirectLiNGAM (Shimizu and others 2011) with the likelihood ratio of Hyvärinen and Smith (2013). Each
/// variable's parents are then chosen by BIC among those before it. All variables are continuous, and fewer
/// than half the rows. `alpha` is the level of the test of normality.
LingamResult lingam(const Statistics& statistics, double alpha, double penalty,
                    const Settings& settings = {});

}  // namespace docalc::discovery
