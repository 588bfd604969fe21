#pragma once

#include "support/problems.hpp"

namespace docalc::test {

/// An observed variable with the value 0 or 1, mostly in a world that sets some of its ancestors, some of
/// them to their own counterfactuals.
Event random_counterfactual(Random& random, const Graph& graph);

}  // namespace docalc::test
