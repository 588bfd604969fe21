#include <docalc/base/interrupt.hpp>
#include <docalc/proofs/identify/decide.hpp>
#include <docalc/proofs/identify/freedom.hpp>

namespace docalc {

NodeSet hull(const ProjectionView& view, const NodeSet& inner, NodeSet outer) {
  while (outer != inner) {
    NodeSet smaller = view.district(inner, view.ancestors(inner, outer));
    if (smaller == outer) break;
    outer = std::move(smaller);
  }
  return outer;
}

std::optional<Hedge> find_hedge(const ProjectionView& view, const Shape& term) {
  checkpoint();
  const NodeSet moved = exchangeable(view.graph(), term);
  const NodeSet actions = term.actions | moved;
  const NodeSet outcomes = term.outcomes | (term.observations - moved);
  const NodeSet causes = view.ancestors(outcomes, view.visible() - actions);

  // A hedge lies in one district with an action. Narrowing for all of them at once spares most graphs the
  // work for each district.
  NodeSet suspects = view.ancestors(outcomes, view.visible());
  while (true) {
    NodeSet fewer = view.district(actions & suspects, suspects);
    fewer = view.ancestors(causes & fewer, fewer);
    if (fewer == suspects) break;
    suspects = std::move(fewer);
  }
  for (const std::vector<Node>& district : view.districts(causes & suspects)) {
    const NodeSet inner = NodeSet::of(district);
    if (NodeSet outer = hull(view, inner, suspects); outer != inner)
      return Hedge{term, actions, inner, std::move(outer)};
  }
  return std::nullopt;
}

}  // namespace docalc
