#include <docalc/base/interrupt.hpp>
#include <docalc/graph/separator.hpp>

namespace docalc {

Separators::Separators(Graph graph, const Separation& claim, const NodeSet& allowed, Arrows dropped)
    : graph_(std::move(graph)),
      claim_(claim),
      dropped_(std::move(dropped)),
      relevant_(ancestors(graph_, claim.a | claim.b | claim.given, claim.cut)),
      candidates_((allowed & relevant_) - claim.a - claim.b - claim.given) {}

// Van der Zander and Liśkiewicz (2019): among the ancestors of all three sets every collider may be taken
// as open. Keep the candidates that one side reaches, and then those of them that the other reaches.
std::optional<NodeSet> Separators::nearest(const NodeSet& near, const NodeSet& far,
                                           NodeSet candidates) const {
  Walks walks{.from = near,
              .colliders = relevant_,
              .cut = claim_.cut,
              .avoided = graph_.nodes() - relevant_,
              .goal = far,
              .dropped = dropped_};
  for (int side = 0; side < 2; ++side) {
    walks.blockers = candidates | claim_.given;
    const Reached reached = reach(graph_, walks);
    if (reached.path) return std::nullopt;
    candidates &= reached.nodes();
    if (candidates.empty()) break;
    std::swap(walks.from, walks.goal);
  }
  return candidates;
}

// Minimal separators form a lattice, so any other than the nearest lacks one of the nearest's nodes. They are
// parted by the first such node, as in Takata (2010). A part has a member exactly if its nearest is one.
void Separators::list_minimal(const Receiver<NodeSet>& receive) const {
  const std::optional<NodeSet> first = nearest();
  if (!first || !receive(*first)) return;

  struct Part {
    NodeSet allowed;
    NodeSet kept;     ///< In all its sets that are still to come.
    NodeSet untried;  ///< The rest of its nearest set.
  };
  const NodeSet always = *first & *nearest(claim_.b, claim_.a, candidates_);
  std::vector<Part> parts{{candidates_, always, *first - always}};
  while (!parts.empty()) {
    checkpoint();
    Part& part = parts.back();
    if (part.untried.empty()) {
      parts.pop_back();
      continue;
    }
    const Node node = part.untried.front();
    Part rest{part.allowed - NodeSet{node}, part.kept, {}};
    part.untried.erase(node);
    part.kept.insert(node);
    const std::optional<NodeSet> found = nearest(claim_.a, claim_.b, rest.allowed);
    if (!found || !rest.kept.is_subset_of(*found)) continue;
    if (!receive(*found)) return;
    rest.untried = *found - rest.kept;
    if (part.untried.empty()) parts.pop_back();
    parts.push_back(std::move(rest));
  }
}

std::optional<NodeSet> minimal_separator(const Graph& graph, const Separation& claim,
                                         const NodeSet& allowed) {
  return Separators(graph, claim, allowed).nearest();
}

}  // namespace docalc
