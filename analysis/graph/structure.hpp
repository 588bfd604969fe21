#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <docalc/analysis/graph/listing.hpp>
#include <docalc/analysis/options.hpp>
#include <docalc/analysis/problem.hpp>
#include <docalc/base/error.hpp>
#include <docalc/graph/paths.hpp>

/// The questions about a graph that need no query. Each throws InputError for options that do not suit it.
namespace docalc {

struct SeparatedResult {
  Graph graph;
  Separation claim;
  std::optional<JudgedPath> open_path;  ///< A shortest one. Nothing if the claim holds.
  Listing<JudgedPath> blocked_paths;    ///< If it holds, the few shortest paths.
  bool one_member = false;              ///< The paths are those of one member of an equivalence class.

  static Outcome outcome() { return Outcome::answered; }
};

/// Tests the claim as it is written: a selection node is given only if the claim says so.
SeparatedResult separated(const Problem& problem, const SeparatedOptions& options);
/// The claim has no cut.
SeparatedResult separation_in(const Graph& graph, const Separation& stated);

struct ImpliesResult {
  Graph graph;
  Listing<Separation> independencies;

  static Outcome outcome() { return Outcome::answered; }
};

/// The independencies among the observed variables, in the selected sample if there are selection nodes.
ImpliesResult implies(const Problem& problem, const ImpliesOptions& options = {});

struct RelativesResult {
  Graph graph;
  NodeSet nodes;
  std::vector<std::pair<std::string, NodeSet>> relatives;  ///< Each kind by its name. They leave out `nodes`.

  static Outcome outcome() { return Outcome::answered; }
};

/// The least set of observed variables given which no other tells anything about the nodes.
RelativesResult blanket(const Problem& problem, const RelativesOptions& options);
/// Parents, children, ancestors and descendants, and the nodes that a bidirected edge joins to these.
RelativesResult relatives(const Problem& problem, const RelativesOptions& options);

struct DiagramResult {
  Diagram diagram;
  std::optional<Listing<Diagram>> members;  ///< If they were asked for, they are written in its place.

  static Outcome outcome() { return Outcome::answered; }
};

DiagramResult convert(const Problem& problem, const ConvertOptions& options = {});
/// The latent projection. Indicators are always kept.
DiagramResult project(const Problem& problem, const ProjectOptions& options = {});
/// The class of graphs with the same independencies. A graph with bidirected edges has none.
DiagramResult equivalence(const Problem& problem, const EquivalenceOptions& options = {});

struct DrawResult {
  Diagram diagram;

  static Outcome outcome() { return Outcome::answered; }
};

DrawResult draw(const Problem& problem);

}  // namespace docalc
