#include "mechanisms.hpp"

#include <map>

namespace docalc::test {
namespace {

std::vector<std::string> first_values(std::size_t count) {
  std::vector<std::string> values;
  values.reserve(count);
  while (values.size() < count) values.push_back(std::to_string(values.size()));
  return values;
}

std::size_t add_latent(Random& random, TabularModel& model, std::size_t count) {
  TabularVariable latent{"U" + std::to_string(model.variables.size()), true, first_values(count)};
  Rational total;
  while (latent.table.size() < count) total += latent.table.emplace_back(1 + below(random, 5));
  for (Rational& entry : latent.table) entry /= total;
  return model.add(std::move(latent));
}

Value random_bit(Random& random) { return Value::of(std::to_string(below(random, 2))); }

Events random_world(Random& random, const Graph& graph, Node owner, bool may_nest) {
  Events world;
  for (const Node node : graph.nodes()) {
    if (graph.rank(node) >= graph.rank(owner) || below(random, 2) == 0) continue;
    const bool nests = may_nest && below(random, 4) == 0;
    world.push_back(nests ? Event{node, Value::random(), random_world(random, graph, node, false)}
                          : Event{node, random_bit(random)});
  }
  return world;
}

}  // namespace

TabularModel random_mechanisms(Random& random, const Graph& graph, std::size_t noise_values) {
  TabularModel model;
  std::map<Node, std::vector<std::size_t>> causes;
  for (const Edge edge : graph.bidirected_edges())
    causes[edge.to].push_back(causes[edge.from].emplace_back(add_latent(random, model, 2)));
  for (const Node node : graph.order()) {
    TabularVariable variable{graph.name(node), false, first_values(below(random, 5) == 0 ? 3 : 2),
                             causes[node]};
    variable.parents.push_back(add_latent(random, model, noise_values));
    for (std::size_t row = 0; row < model.row_count(variable.parents); ++row) {
      // Where there is noise to spare, its first values make every value possible.
      const std::size_t noise = row % noise_values;
      const std::size_t size = variable.values.size();
      const std::size_t chosen = noise_values > 3 && noise < size ? noise : below(random, size);
      for (std::size_t value = 0; value < size; ++value) variable.table.emplace_back(value == chosen ? 1 : 0);
    }
    const std::size_t index = model.add(std::move(variable));
    for (const Node child : graph.children(node)) causes[child].push_back(index);
  }
  return model;
}

Expression random_term(Random& random, const Graph& graph) {
  const Node last = graph.order().back();
  Term term{{{last, random_bit(random)}}};
  const Node other = static_cast<Node>(below(random, graph.size()));
  if (below(random, 3) == 0) {
    term.actions = random_world(random, graph, last, false);
    if (other != last && !variables(term.actions).contains(other))
      term.observations.push_back({other, random_bit(random)});
    return Expression::term(term);
  }
  term.outcomes[0].world = random_world(random, graph, last, true);
  const Event second{other, random_bit(random),
                     below(random, 2) == 0 ? Events() : random_world(random, graph, other, false)};
  if (other != last || second.world != term.outcomes[0].world)
    (below(random, 2) == 0 ? term.outcomes : term.observations).push_back(second);
  return Expression::term(term);
}

}  // namespace docalc::test
