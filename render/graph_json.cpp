#include <docalc/render/graph_json.hpp>

namespace docalc {

Json to_json(const Diagram& diagram) {
  const Graph& graph = diagram.graph;
  const auto ends = [&](Edge edge) { return Json::array({graph.name(edge.from), graph.name(edge.to)}); };
  const auto point = [](Point at) { return Json::array({at.x, at.y}); };
  Json json;
  json["nodes"] = graph.names();
  const std::tuple<std::string, std::vector<Edge>, const std::map<Edge, Point>&> kinds[] = {
      {"directed", graph.directed_edges(), diagram.directed_bends},
      {"bidirected", graph.bidirected_edges(), diagram.bidirected_bends},
      {"undirected", diagram.undirected, diagram.undirected_bends}};
  for (const auto& [kind, edges, bends] : kinds) {
    Json& list = json[kind] = Json::array();
    for (const Edge edge : edges) list.push_back(ends(edge));
  }
  json["latent"] = graph.names(graph.marks().latent);
  json["exposure"] = graph.names(diagram.exposures);
  json["outcome"] = graph.names(diagram.outcomes);
  json["adjusted"] = graph.names(diagram.adjusted);
  json["selected"] = graph.names(graph.marks().selection);
  json["transport"] = graph.names(graph.marks().transport);
  // Lists, because finding a key of an ordered object takes linear time.
  for (const auto& [node, at] : diagram.positions)
    json["positions"].push_back({{"node", graph.name(node)}, {"at", point(at)}});
  for (const auto& [node, label] : diagram.labels)
    json["labels"].push_back({{"node", graph.name(node)}, {"label", label}});
  for (const auto& [kind, edges, bends] : kinds) {
    for (const auto& [edge, at] : bends)
      json[kind + "_bends"].push_back({{"edge", ends(edge)}, {"at", point(at)}});
  }
  return json;
}

}  // namespace docalc
