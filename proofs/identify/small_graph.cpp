#include <stdexcept>

#include <docalc/proofs/identify/small_graph.hpp>

namespace docalc {

Mask mask_of(const NodeSet& nodes) {
  Mask mask = 0;
  for (const Node node : nodes) mask |= Mask{1} << node;
  return mask;
}

NodeSet nodes_of(Mask mask) {
  NodeSet nodes;
  for (; mask != 0; mask &= mask - 1) nodes.insert(static_cast<Node>(std::countr_zero(mask)));
  return nodes;
}

SmallGraph::SmallGraph(const Graph& graph)
    : size_(static_cast<unsigned>(graph.size())), transport_(0), neighbours_(1) {
  if (graph.size() > most_nodes) throw std::invalid_argument("the graph is not small");
  transport_ = mask_of(graph.marks().transport);
  neighbours_.reserve(std::size_t{1} << size_);
  for (const Node node : graph.nodes()) {
    const Mask parents = mask_of(NodeSet::of(graph.parents(node)));
    const Mask children = mask_of(NodeSet::of(graph.children(node)));
    const Mask siblings = mask_of(NodeSet::of(graph.siblings(node)));
    for (Mask others = 0; others < Mask{1} << node; ++others) {
      Neighbours both = neighbours_[others];
      both.parents |= parents;
      both.children |= children;
      both.siblings |= siblings;
      neighbours_.push_back(both);
    }
  }
}

}  // namespace docalc
