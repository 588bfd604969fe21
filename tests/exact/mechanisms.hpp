#pragma once

#include <docalc/numeric/model/tabular.hpp>

#include "support/problems.hpp"

namespace docalc::test {

/// A random model of the graph in which every observed variable is a function of its parents, of noise of its
/// own, and of a latent variable for each of its bidirected edges. One variable in five has three values.
/// With up to three values of noise, some cells have probability zero.
TabularModel random_mechanisms(Random& random, const Graph& graph, std::size_t noise_values);

/// A term about the graph's variables, with values 0 and 1. It has actions, or worlds that may be nested.
Expression random_term(Random& random, const Graph& graph);

}  // namespace docalc::test
