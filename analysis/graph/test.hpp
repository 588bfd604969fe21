#pragma once

#include <docalc/analysis/options.hpp>
#include <docalc/analysis/problem.hpp>
#include <docalc/data/data.hpp>
#include <docalc/numeric/discovery/independence.hpp>

namespace docalc {

/// Which columns of numbers are categories.
discovery::Numbers numbers_rule(const SamplingOptions& options);
/// What a method needs of the data.
enum class Needed : std::uint8_t { moments, rows, complete_rows };
/// The rows that are used. Where an engine can give the moments, a few made-up ones stand for them. Throws
/// InputError.
Table sampled_rows(const Data& data, const ColumnRequest& request, const SamplingOptions& options,
                   Needed needed);
/// Sentences on how the sample's columns are tested for independence.
std::string test_statement(const discovery::Sample& sample);

/// The test of one missing edge.
struct TestedIndependence {
  Edge missing;  ///< The arrow that would lift the independence, and that makes no cycle.
  std::vector<Node> given;
  discovery::TestResult result;
  double adjusted_p_value = 1;  ///< By Holm's method.
  bool reversible = false;      ///< Whether the opposite arrow would make no cycle either. Set for failures.
};

struct GraphTestResult {
  Graph graph;
  double alpha = 0;
  /// The failures first, and then the others, each by the size of their effect.
  std::vector<TestedIndependence> tests;
  std::size_t failures = 0;
  std::size_t shown = 0;  ///< How many of the tests text shows.
  std::size_t untestable = 0;
  /// Of the arrows that mend the first failures, the one that lifts the most of them, if it lifts several.
  std::optional<Edge> best_mend;
  std::size_t lifted = 0;
  RowTally rows;
  std::vector<std::string> notes;

  /// That the data contradict the graph is an answer. Undecided if they could test nothing that it implies.
  Outcome outcome() const { return untestable > 0 && tests.empty() ? Outcome::undecided : Outcome::answered; }
};

/// Tests one independence for each pair of variables that the graph separates. Throws InputError.
GraphTestResult test_graph(const Problem& problem, const Data& data, const GraphTestOptions& options = {});
/// The same for rows that have been read, with the names of the graph's nodes.
GraphTestResult test_graph_on(const Graph& graph, const Recording& recording, Table table,
                              const GraphTestOptions& options);

}  // namespace docalc
