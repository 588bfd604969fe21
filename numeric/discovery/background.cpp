#include <docalc/base/interrupt.hpp>
#include <docalc/numeric/discovery/background.hpp>

namespace docalc::discovery {

void Background::direct(Pdag& graph) const {
  if (empty()) return;
  for (const Edge edge : required) {
    if (graph.has_line(edge.from, edge.to)) graph.set_arrow(edge.from, edge.to);
  }
  for (const auto [a, b] : graph.undirected_edges()) {
    if (allows(a, b) == allows(b, a)) continue;
    const Edge edge = allows(a, b) ? Edge{a, b} : Edge{b, a};
    if (!leads_to(graph, edge.to, edge.from)) graph.set_arrow(edge.from, edge.to);
  }
}

void Settings::report(std::string_view message) const {
  checkpoint();
  if (progress) progress(message);
}

}  // namespace docalc::discovery
