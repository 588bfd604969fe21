#include <docalc/api/draw.hpp>
#include <docalc/api/graph/adjust.hpp>
#include <docalc/api/graph/convert.hpp>
#include <docalc/api/graph/frontdoor.hpp>
#include <docalc/api/graph/implies.hpp>
#include <docalc/api/graph/instruments.hpp>
#include <docalc/api/graph/paths.hpp>
#include <docalc/api/graph/relatives.hpp>
#include <docalc/api/graph/separated.hpp>
#include <docalc/api/graph/test.hpp>
#include <docalc/api/job.hpp>

namespace docalc {
namespace {

GraphTestResult test_job(const Problem& problem, const RequiredData& data, const GraphTestOptions& options) {
  return test_graph(problem, data.read(), options);
}

}  // namespace

std::vector<Job> graph_jobs() {
  constexpr Undirected any_class = Undirected::allowed;
  const std::vector<Format> diagrams = {Format::dagitty, Format::dot,      Format::json, Format::text,
                                        Format::latex,   Format::markdown, Format::html};
  return {{.name = "graph adjust",
           .summary = "Find or test adjustment sets",
           .examples = {"study.dagitty", "study.dot --exposure Statin --outcome Stroke --optimal",
                        "study.dagitty --check Age,Sex"},
           .work = adjust,
           .undirected = any_class},
          {.name = "graph frontdoor",
           .summary = "Find or test front-door sets",
           .examples = {"smoking.causal", "smoking.causal --check Tar"},
           .work = frontdoor},
          {.name = "graph instruments",
           .summary = "Find instruments, with the sets to condition on",
           .examples = {"instrument.causal"},
           .work = instruments},
          {.name = "graph paths",
           .summary = "List the paths from treatment to outcome, open or blocked",
           .examples = {"study.dagitty", "study.dagitty --given Age --open"},
           .work = paths,
           .without = {"model", "include", "exclude"}},
          {.name = "graph separated",
           .summary = "Test a separation, and show an open path",
           .examples = {"study.dagitty 'A, B _||_ C | D'"},
           .work = separated,
           .undirected = any_class,
           .leading = {"graph", "claim"}},
          {.name = "graph implies",
           .summary = "List the independencies that data must show",
           .examples = {"study.dagitty", "study.dagitty --local"},
           .work = implies,
           .undirected = any_class,
           .leading = {"graph"}},
          {.name = "graph test",
           .summary = "Test the independencies that a graph implies against data",
           .examples = {"study.causal --data study.csv"},
           .work = test_job,
           .undirected = any_class,
           .leading = {"graph", "data"},
           .without = {"model", "allow"}},
          {.name = "graph blanket",
           .summary = "Find the Markov blanket of some nodes",
           .examples = {"study.dagitty Stroke"},
           .work = blanket,
           .undirected = any_class,
           .leading = {"graph", "nodes"}},
          {.name = "graph relatives",
           .summary = "List the parents, children, ancestors and descendants of some nodes",
           .examples = {"study.dagitty Stroke"},
           .work = relatives,
           .leading = {"graph", "nodes"}},
          {.name = "graph convert",
           .summary = "Write a graph as dagitty text, DOT or JSON",
           .examples = {"study.gml", "study.dagitty --format dot -o study.dot"},
           .work = convert,
           .undirected = any_class,
           .leading = {"graph"},
           .formats = diagrams,
           .result = "Diagram"},
          {.name = "graph project",
           .summary = "Replace the latent nodes by the edges that they leave",
           .examples = {"study.dagitty", "study.dagitty --keep X,M,Y"},
           .work = project,
           .leading = {"graph", "keep"},
           .formats = diagrams,
           .result = "Diagram"},
          {.name = "graph equivalence",
           .summary = "Find the graphs with the same independencies",
           .examples = {"study.dagitty", "study.dagitty --members"},
           .work = equivalence,
           .undirected = any_class,
           .leading = {"graph"},
           .formats = diagrams,
           .result = "Diagram"},
          {.name = "graph draw",
           .summary = "Draw the graph, at dagitty's positions if it has them",
           .examples = {"study.dagitty -o study.svg", "study.dagitty --format tikz"},
           .work = draw,
           .undirected = any_class,
           .leading = {"graph"},
           .without = {"model", "query"},
           .formats = {Format::svg, Format::tikz, Format::dot},
           .result = "Picture"}};
}

}  // namespace docalc
