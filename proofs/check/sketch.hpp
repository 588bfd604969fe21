#pragma once

#include <map>
#include <random>

#include <docalc/numeric/model/tabular.hpp>

namespace docalc {

/// A model without its numbers: some of a graph's edges, and values for the variables that take part.
struct Sketch {
  struct Link {
    Edge edge;
    bool bidirected;

    auto operator<=>(const Link&) const = default;
  };
  std::vector<Link> links;
  std::map<Node, std::vector<std::string>> values;  ///< The ends of links that are not listed have 0 and 1.
  /// Whether each variable is a function of its parents and a noise of its own, as counterfactuals need.
  bool has_mechanisms = false;
};

/// The edges of one shortest path for each edge of the latent projection onto `ends`, by paths that avoid
/// `barred`. However large the graph, they allow all that it allows among those variables.
std::vector<Sketch::Link> links_among(const Graph& graph, const NodeSet& ends, const NodeSet& barred);

/// How finely chances are drawn.
enum class Grain : std::uint8_t { coarse, fine };

/// A model with random positive tables. Each bidirected link is a latent fair coin.
TabularModel draw_model(const Graph& graph, const Sketch& sketch, Grain grain, std::mt19937_64& random);

/// The model with a fair coin for each of the graph's variables that it lacks.
TabularModel completed(TabularModel model, const Graph& graph);

/// The name with as many underscores after it as keep it from being one of the graph's.
std::string unused_name(const Graph& graph, std::string name);

}  // namespace docalc
