#include "support/problems.hpp"

#include <docalc/base/error.hpp>
#include <docalc/graph/reach.hpp>
#include <docalc/parser/resolve.hpp>

namespace docalc::test {
namespace {

NodeSet some_of(Random& random, const NodeSet& nodes, std::size_t most) {
  const std::vector<Node> all = nodes.to_vector();
  NodeSet chosen;
  for (std::size_t i = 0; i < most && !all.empty(); ++i) chosen.insert(all[below(random, all.size())]);
  return chosen;
}

}  // namespace

Problem problem_of(const std::string& text) { return load_problem({"test.causal", text}); }
Graph graph_of(const std::string& text) { return problem_of(text).graph(); }

Expression expression_of(const Graph& graph, const std::string& text) {
  const Source source("expression", text);
  return read_expression({source, source.all()}, graph, Latents::allowed);
}

NodeSet nodes_of(const Graph& graph, const std::string& names) {
  return named_nodes(graph, {names}, "names");
}

std::string error_of(const std::string& text) {
  try {
    problem_of(text);
    return "";
  } catch (const InputError& error) {
    return error.what();
  }
}

Graph random_graph(Random& random, std::size_t size) {
  std::vector<std::string> names;
  std::vector<Node> order;
  for (Node node = 0; node < size; ++node) {
    names.push_back("V" + std::to_string(node));
    order.push_back(node);
    std::swap(order.back(), order[below(random, order.size())]);
  }
  const std::size_t span = std::size_t{3} << below(random, 3);
  const auto edge_into = [&](std::size_t index, std::size_t reach) {
    return Edge{order[index - 1 - below(random, std::min(index, reach))], order[index]};
  };
  std::vector<Edge> directed;
  std::vector<Edge> bidirected;
  for (std::size_t index = 1; index < size; ++index) {
    for (std::size_t count = 1 + below(random, 3); count > 0; --count)
      directed.push_back(edge_into(index, span));
  }
  for (std::size_t count = size * (20 + below(random, 70)) / 100; count > 0 && size > 1; --count) {
    bidirected.push_back(edge_into(1 + below(random, size - 1), 2 * span));
  }
  return {std::move(names), std::move(directed), std::move(bidirected)};
}

NodeSet random_subset(Random& random, const NodeSet& nodes, std::size_t odds) {
  NodeSet chosen;
  for (const Node node : nodes) {
    if (below(random, odds) == 0) chosen.insert(node);
  }
  return chosen;
}

Shape random_effect(Random& random, const Graph& graph, bool conditional) {
  const NodeSet observed = graph.observed() - graph.indicators();
  Shape shape{NodeSet{graph.in_order(observed).back()} |
              some_of(random, observed, below(random, 4) == 0 ? 1 : 0)};
  shape.actions =
      some_of(random, (ancestors(graph, shape.outcomes) & observed) - shape.outcomes, 1 + below(random, 3));
  if (conditional) shape.observations = some_of(random, observed - shape.variables(), 1 + below(random, 2));
  return shape;
}

}  // namespace docalc::test
