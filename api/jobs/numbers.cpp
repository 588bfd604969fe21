#include <docalc/api/bounds.hpp>
#include <docalc/api/discover.hpp>
#include <docalc/api/estimate.hpp>
#include <docalc/api/eval.hpp>
#include <docalc/api/job.hpp>
#include <docalc/api/simulate.hpp>

namespace docalc {
namespace {

EstimateResult estimate_job(const Problem& problem, const DataFile& file, const EstimateOptions& options,
                            const Format& format) {
  EstimateOptions own = options;
  own.report = own.report || is_document(format);
  return estimate(problem, file.data, own);
}

JobResult discover_job(const RequiredData& data, const DiscoverOptions& options) {
  JobResult result = JobResult::of(discover(data.read(), options));
  result.caption = caption_of(result.as<DiscoverResult>());
  return result;
}

}  // namespace

std::vector<Job> numbers_jobs() {
  return {{.name = "eval",
           .summary = "Compute each query exactly, in a model or on the frequencies of data",
           .examples = {"examples/collider.causal",
                        "examples/kidney_stones.causal --data examples/kidney_stones.csv --weight count",
                        "alarm.bif --float --query 'P(BP | do(HR=LOW))'"},
           .work = eval,
           .without = {},
           .result = "Evaluation"},
          {.name = "simulate",
           .summary = "Draw rows from a model, as CSV",
           .examples = {"examples/collider.causal --rows 10000 --seed 7 -o sample.csv",
                        "examples/patient.causal --rows 5 --do Dosage=10"},
           .work = simulate,
           .leading = {"graph", "rows"},
           .without = {"query"},
           .formats = {Format::csv, Format::text, Format::json},
           .result = "Sample"},
          {.name = "estimate",
           .summary = "Estimate each query from data, with an interval",
           .examples = {"study.causal --data study.csv",
                        "study.causal --data study.csv --method aipw --terms 'age + age^2 + factor(region)'",
                        "survey.causal --data survey.csv --cluster town --survey-weight w --sensitivity",
                        "wages.causal --data wages.csv --method iv -o report.html"},
           .work = estimate_job,
           .undirected = Undirected::allowed,
           .styles = {"brief"},
           .formats = reports_and({Format::csv}),
           .result = "Estimate"},
          {.name = "bounds",
           .summary = "Give the range of values that the graph and the data allow for each query",
           .examples = {"examples/noncompliance.causal --data examples/noncompliance.csv --weight count",
                        "examples/noncompliance.causal --symbolic --increasing 'Offer -> Takes'"},
           .work = bounds,
           .without = {},
           .result = "Bounds"},
          {.name = "discover",
           .summary = "Learn a graph from data",
           .examples = {"--data study.csv -o learnt.dagitty",
                        "--data study.csv --method ges --tiers 'Age,Sex < Drug < Stroke' --bootstrap 100",
                        "--data study.csv --method icp --target Stroke --environment Hospital"},
           .work = discover_job,
           .leading = {"data"},
           .without = {"allow"},
           .formats = reports_and({Format::dagitty, Format::dot, Format::svg, Format::tikz}),
           .result = "Diagram"}};
}

}  // namespace docalc
