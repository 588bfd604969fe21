#pragma once

#include <vector>

#include <docalc/graph/adjustment.hpp>
#include <docalc/graph/pdag.hpp>

/// The causal graphs that a diagram with undirected edges stands for.
namespace docalc {

/// The diagram with these directed and undirected edges in place of its own.
Diagram with_edges(Diagram diagram, const Pdag& edges);

/// Lists all members, with polynomial delay.
void list_members(const Pdag& graph, const Receiver<Pdag>& receive);

/// A part of a class, and one of its members to stand for it.
struct Subclass {
  std::vector<Edge> assumed;  ///< The directions that set it apart.
  Pdag member;
};

/// Cuts the class into parts, each of whose members agree on these total effects when nothing is hidden. For
/// one effect the parts are as few as can be (Guo and Perković 2021). If `fully` is set, the members of a
/// part agree on all edges among the ancestors of the effects' nodes, and so on anything that is asked about
/// those.
///
/// Errors of sampling can leave a learnt graph without a member. Then every acyclic direction counts.
void list_subclasses(const Diagram& diagram, const std::vector<Effect>& effects, bool fully,
                     const Receiver<Subclass>& receive);

}  // namespace docalc
