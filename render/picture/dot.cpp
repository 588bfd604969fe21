#include <docalc/render/graph_text.hpp>
#include <docalc/render/picture/draw.hpp>

namespace docalc {

std::string to_dot_picture(Diagram diagram) {
  for (const Node node : diagram.graph.nodes()) {
    const std::string& name = diagram.graph.name(node);
    if (name.find('&') != std::string::npos) diagram.labels.emplace(node, name);
  }
  for (auto& [node, label] : diagram.labels) {
    for (auto at = label.find('&'); at != std::string::npos; at = label.find('&', at + 1))
      label.insert(at + 1, "amp;");
  }
  return to_dot(diagram);
}

}  // namespace docalc
