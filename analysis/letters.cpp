#include <algorithm>
#include <set>

#include <docalc/analysis/graph/changes.hpp>
#include <docalc/analysis/letters.hpp>
#include <docalc/base/error.hpp>
#include <docalc/base/text.hpp>
#include <docalc/symbolic/names.hpp>
#include <docalc/symbolic/policy.hpp>
#include <docalc/symbolic/traversal.hpp>
#include <fmt/format.h>

namespace docalc {
namespace {

/// Without E, F, G, O and P, which formulas have other uses for.
constexpr std::string_view alphabet = "ZWVABCDHIJKLMNQRSTUXY";

char capital(char byte) { return byte >= 'a' && byte <= 'z' ? static_cast<char>(byte - 'a' + 'A') : byte; }

class Lettering {
 public:
  explicit Lettering(const Graph& graph) : graph_(graph), names_(graph.size()) {}

  void choose(const NamedValue& choice) {
    if (!names_[choice.node].empty()) throw InputError(choice.name, "this variable has a letter already");
    if (!offer(choice.node, printable(choice.value.word())))
      throw InputError(choice.value.place, "another variable has this letter");
  }

  /// False if the node has a name already, or another has this one.
  bool offer(Node node, const std::string& name) {
    if (!names_[node].empty() || !taken_.insert(case_folded(name)).second) return false;
    names_[node] = name;
    return true;
  }

  void offer_letters(Node node, std::string_view letters) {
    for (const char letter : letters) {
      if (alphabet.find(capital(letter)) != std::string_view::npos && offer(node, {capital(letter)})) return;
    }
  }

  std::vector<std::string> finish() && {
    for (const Node node : graph_.nodes()) offer_letters(node, graph_.name(node).substr(0, 1));
    std::size_t number = 0;
    for (const Node node : graph_.nodes()) {
      offer_letters(node, graph_.name(node));
      offer_letters(node, alphabet);
      while (names_[node].empty()) offer(node, fmt::format("V{}", ++number));
    }
    return std::move(names_);
  }

 private:
  const Graph& graph_;
  std::vector<std::string> names_;
  std::set<std::string> taken_;
};

std::vector<std::string> letters_for(const Problem& problem, const Letters& letters) {
  const Graph& graph = problem.graph();
  Lettering lettering(graph);
  for (const NamedValue& choice : named_values(graph, letters.chosen, "letter", "its letter, as in Stroke=Y"))
    lettering.choose(choice);
  const Names names(graph);
  for (const Node node : graph.nodes()) {
    if (names.lettered(node)) lettering.offer(node, graph.name(node));
  }
  if (problem.queries.empty()) return std::move(lettering).finish();
  for (const Expression& term : terms_of(problem.queries.front().expression)) {
    const Event& outcome = term.term().outcomes.front();
    lettering.offer(outcome.variable, "Y");
    for (const Event& action : joined(term.term().actions, outcome.world)) {
      if (action.world.empty()) lettering.offer(action.variable, "X");
    }
  }
  return std::move(lettering).finish();
}

Diagram renamed(Diagram diagram, const std::vector<std::string>& names) {
  for (const Node node : diagram.graph.nodes()) {
    if (diagram.labels.try_emplace(node, diagram.graph.name(node)).first->second == names[node])
      diagram.labels.erase(node);
  }
  return builder_of(diagram, names).build(Undirected::allowed);
}

/// Gives what a file says about its variables to those of a graph with other numbers for them.
class Renaming {
 public:
  explicit Renaming(const std::vector<Node>& nodes) : nodes_(nodes) {}

  Event operator()(Event event) const {
    return {nodes_[event.variable], std::move(event.value), std::move(event.world)};
  }

  void apply(Expression& expression) const { expression = with_events(expression, *this); }
  void apply(Node& node) const { node = nodes_[node]; }
  void apply(Symbol& symbol) const { apply(symbol.variable); }
  void apply(StatedEquation& equation) const { apply(equation.left), apply(equation.right); }
  void apply(UnitRelation& relation) const { apply(relation.comparison); }
  void apply(Assumption& assumption) const {
    std::visit([&](auto& claim) { apply(claim); }, assumption.claim);
  }
  void apply(Independence& claim) const {
    for (Events* events : {&claim.a, &claim.b, &claim.given}) *events = with_events(*events, *this);
  }
  void apply(NameForFormula& let) const {
    std::vector<Node> capitals = let.capitals.to_vector();
    apply(capitals), apply(let.signature.parameters), apply(*let.formula);
    let.capitals = NodeSet::of(capitals);
  }
  void apply(Domains& domains) const { apply(domains.lists), apply(domains.ranges); }
  void apply(Glossary& glossary) const {
    apply(glossary.domains), apply(glossary.lets), apply(glossary.exposures);
    for (auto [variable, set] : std::exchange(glossary.worlds, {})) {
      apply(set);
      glossary.worlds.emplace(nodes_[variable], std::move(set));
    }
  }
  template <class Item>
  void apply(std::vector<Item>& items) const {
    for (Item& item : items) apply(item);
  }
  template <class Item>
  void apply(std::map<Node, Item>& items) const {
    for (auto& [node, item] : std::exchange(items, {})) items[nodes_[node]] = std::move(item);
  }

 private:
  const std::vector<Node>& nodes_;
};

}  // namespace

NodeSet LetteredProblem::translated(const NodeSet& original) const {
  NodeSet found;
  for (const Node node : original) found.insert(nodes[node]);
  return found;
}

LetteredProblem with_letters(const Problem& problem, const Letters& letters) {
  const std::vector<std::string> names = letters_for(problem, letters);
  LetteredProblem result{problem};
  Problem& lettered = result.problem;
  lettered.diagram = renamed(problem.diagram, names);
  lettered.model = nullptr;
  for (const std::string& name : names) result.nodes.push_back(lettered.graph().find(name).value());
  const Renaming renaming(result.nodes);
  for (Query& query : lettered.queries) {
    renaming.apply(query.asked ? *query.asked : query.expression);
    if (query.asked) query.expression = with_policies_written_out(lettered.graph(), *query.asked);
  }
  const auto premises = std::make_shared<Premises>(*problem.premises);
  renaming.apply(premises->domains);
  renaming.apply(premises->assumptions);
  renaming.apply(lettered.glossary);
  lettered.glossary.recording = lettered.diagram.recording;
  lettered.premises = premises;
  if (!problem.knowledge.recording.empty()) lettered.knowledge.recording = lettered.diagram.recording;
  for (Shape& known : lettered.knowledge.distributions)
    known = {result.translated(known.outcomes), result.translated(known.actions),
             result.translated(known.observations)};
  return result;
}

}  // namespace docalc
