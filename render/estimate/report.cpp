#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include <docalc/analysis/estimate.hpp>
#include <docalc/base/option.hpp>
#include <docalc/base/text.hpp>
#include <docalc/render/class_answers.hpp>
#include <docalc/render/estimate/charts.hpp>
#include <docalc/render/estimate/report.hpp>
#include <docalc/render/json.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace docalc {
namespace {

using Facts = std::vector<Page::Fact>;

std::string percent(double share) { return fmt::format("{:.4g}%", 100 * share); }

/// The formula, unless it would bury the rest.
Phrase describe_estimand(const Estimate& estimate) {
  if (estimate.method == Method::iv)
    return "the local average effect, in those whose treatment the instrument changes";
  constexpr std::size_t most_terms = 60;
  constexpr std::size_t most_covariates = 2;
  if (estimate.estimand.term_count() > most_terms) return "a long formula, which docalc derive prints";
  if (!estimate.covariates || estimate.covariates->size() <= most_covariates) return estimate.estimand;
  const auto is_of_everyone = [](const Expression& term) { return term.term().observations.empty(); };
  return {"the adjustment formula, standardised to the covariates of {}",
          std::ranges::all_of(terms_of(estimate.query), is_of_everyone)
              ? "all rows"
              : "the rows that the query conditions on"};
}

/// What to do about a query that is not identified, a sentence each.
std::vector<std::string> advice_for(const Graph& graph, const Estimate& estimate) {
  std::vector<std::string> advice{"docalc bounds gives the range that the data leave for it."};
  if (!estimate.instruments.empty()) {
    advice.push_back(with_options(
        "`method iv` estimates a local effect with the instrument{} {}, under assumptions beyond the graph.",
        estimate.instruments.size() > 1 ? "s" : "", listed(graph.names(estimate.instruments))));
  }
  for (const Remedy& remedy : estimate.refusal->remedies)
    advice.push_back(fmt::format("It is identified if you {}.", remedy.text));
  return advice;
}

/// Only the first has the name.
void add_facts(Facts& facts, const char* name, const std::vector<std::string>& sentences) {
  for (const std::string& sentence : sentences) facts.push_back({std::exchange(name, ""), sentence});
}

void add_first_stage(Facts& facts, const FirstStage& stage, double std_error) {
  const std::string strength =
      stage.f_statistic < 1e6 ? fmt::format("{:.1f}", stage.f_statistic) : "above a million";
  facts.push_back({stage.instruments.size() > 1 ? "Instruments" : "Instrument",
                   fmt::format("{}; first-stage F {}{}", listed(stage.instruments), strength,
                               stage.is_weak() ? ", which is weak" : "")});
  std::vector<std::string> parts;
  for (const Interval& part : stage.anderson_rubin) parts.push_back(interval_text(part, std_error));
  facts.push_back({"Anderson-Rubin", parts.empty() ? "empty" : listed(parts)});
}

/// "Age and Weight as amounts; Site as 3 categories"
std::string describe_columns(const Estimate& estimate) {
  std::vector<std::pair<std::string, std::vector<std::string>>> kinds;
  for (const auto& [name, reading] : estimate.columns) {
    const auto same = std::ranges::find(kinds, reading, &decltype(kinds)::value_type::first);
    (same == kinds.end() ? kinds.emplace_back(reading, 0) : *same).second.push_back(printable(name));
  }
  std::vector<std::string> parts;
  for (const auto& [reading, names] : kinds)
    parts.push_back(fmt::format("{} as {}", listed(names, SIZE_MAX), reading));
  return fmt::format("{}", fmt::join(parts, "; "));
}

/// What became of the rows of each file, or only of those files of which there is more to say than their
/// number.
std::vector<std::string> describe_rows(const Estimate& estimate, bool all) {
  std::vector<std::string> lines;
  for (const auto& [source, rows, design] : estimate.sources) {
    if (all || rows.is_notable()) lines.push_back(fmt::format("{}: {}", source, rows.summary()));
  }
  return lines;
}

std::vector<std::string> describe_designs(const Estimate& estimate) {
  std::vector<std::string> lines;
  for (const auto& [source, rows, design] : estimate.sources) {
    if (!design.sizes.empty())
      lines.push_back((estimate.sources.size() > 1 ? source + ": " : "") + describe_design(design));
  }
  const auto is_clustered = [](const EstimateSource& source) { return source.design.clusters > 0; };
  const std::optional<double> freedom =
      estimate.headline ? estimate.rows[*estimate.headline].freedom : std::nullopt;
  if (freedom && std::ranges::any_of(estimate.sources, is_clustered))
    lines.back() += fmt::format("; {:.1f} degrees of freedom", *freedom);
  return lines;
}

std::size_t total(const Estimate& estimate, std::size_t RowTally::* count) {
  std::size_t sum = 0;
  for (const auto& [source, rows, design] : estimate.sources) sum += rows.*count;
  return sum;
}

Facts facts_of(const EstimateResult& result, const Estimate& estimate) {
  const Diagnostics& diagnostics = estimate.findings;
  Facts facts;
  if (const EstimateRow* const row = estimate.headline ? &estimate.rows[*estimate.headline] : nullptr;
      row != nullptr && row->naive)
    facts.push_back(
        {"Naive", to_precision(*row->naive, row->std_error) + ", the association without adjustment"});
  facts.push_back({"Estimand", describe_estimand(estimate)});
  facts.push_back(
      {"Method", fmt::format("{}: {}", name_of(estimate.method), describe_method(result, estimate))});
  if (const std::optional<NodeSet>& covariates = estimate.covariates)
    facts.push_back(
        {"Adjusted for", covariates->empty() ? "nothing" : listed(estimate.graph.names(*covariates), 50)});
  if (!estimate.spared.empty()) {
    facts.push_back({"Left aside", listed(estimate.graph.names(estimate.spared), 50) +
                                       ", so that no gap in a covariate costs a row"});
  }
  if (diagnostics.first_stage)
    add_first_stage(facts, *diagnostics.first_stage, estimate.rows.front().std_error);
  add_facts(facts, "Data", describe_rows(estimate, true));
  if (estimate.held_rows) {
    facts.push_back(
        {"Streamed",
         fmt::format("Every row counts in the estimates. The models were learned from a sample of {} "
                     "rows, which the overlap, the balance and any sensitivity are about.",
                     *estimate.held_rows)});
  }
  add_facts(facts, "Design", describe_designs(estimate));
  facts.push_back({"Columns", describe_columns(estimate)});
  add_facts(facts, "Assumed", diagnostics.assumptions);
  for (const std::string& warning : diagnostics.warnings) facts.push_back(Page::Fact::warning(warning));
  return facts;
}

std::string headline_of(const Estimate& estimate, double level) {
  const EstimateRow& row = estimate.rows[*estimate.headline];
  const std::optional<FirstStage>& stage = estimate.findings.first_stage;
  const bool is_robust = stage && stage->is_weak() && !stage->anderson_rubin.empty();
  return fmt::format("{}  ({} {}interval {}; standard error {})", to_precision(row.estimate, row.std_error),
                     percent(level), is_robust ? "Anderson-Rubin " : "",
                     interval_text(row.interval, row.std_error), to_precision(row.std_error, row.std_error));
}

void tell_rows(Page& page, const Estimate& estimate, double level) {
  Page::Table table{.sides = "lr"};
  table.rows.push_back({"", "Estimate", "Std. error", percent(level) + " interval", "Naive"});
  for (const EstimateRow& row : estimate.rows | std::views::drop(estimate.headline == 0 ? 1 : 0)) {
    const bool is_change = row.role == EstimateRow::Role::difference && estimate.query.is_policy_term();
    table.rows.push_back(
        {is_change ? Phrase("What the policy changes") : row.query, to_precision(row.estimate, row.std_error),
         to_precision(row.std_error, row.std_error), interval_text(row.interval, row.std_error),
         row.naive ? to_precision(*row.naive, row.std_error) : ""});
  }
  page.table(table);
}

void tell_overlap(Page& page, const std::vector<Overlap>& arms) {
  Page::Table table{.sides = "lr"};
  table.rows.push_back({"Overlap", "Rows", "Effective", "Largest weight", "Propensity"});
  for (const Overlap& arm : arms) {
    const std::string propensity =
        arm.propensity ? fmt::format("{:.3f} to {:.3f}", arm.propensity->lower, arm.propensity->upper) : "";
    table.rows.push_back({arm.arm, arm.rows, fmt::format("{:.0f}", arm.effective_rows),
                          fmt::format("{:.2f}%", 100 * arm.largest_share), propensity});
  }
  page.gap();
  page.table(table);
  for (const Overlap& arm : arms) page.chart([&] { return overlap_chart(arm); });
}

void tell_balance(Page& page, const Diagnostics& diagnostics) {
  const char* const measure = diagnostics.balance_is_correlation ? "correlation" : "standardised difference";
  Page::Table table{.sides = "lr"};
  table.rows.push_back({Phrase("Balance ({})", measure), "Raw", "Weighted"});
  for (const auto& [covariate, before, after] : diagnostics.balance)
    table.rows.push_back({covariate, fmt::format("{:.3f}", before), fmt::format("{:.3f}", after)});
  page.gap();
  page.table(table);
  page.chart([&] { return balance_chart(diagnostics); });
}

void tell_refusal(Page& page, const Estimate& estimate) {
  page.heading(Page::Level::section, estimate.query);
  const Page::Indent indent(page);
  page.line(inked(Ink::doubtful, estimate.refusal->status == Status::not_identifiable
                                     ? "Not identifiable, so no amount of these data can estimate it."
                                     : "No formula was found, so there is no estimate."));
  if (page.is_brief()) return;
  Facts facts;
  facts.push_back({"Why", estimate.refusal->reason});
  add_facts(facts, "What would help", advice_for(page.graph(), estimate));
  page.gap();
  page.facts(facts);
}

void tell(Page& page, const EstimateResult& result, const Estimate& estimate) {
  page.about(estimate.graph);
  if (estimate.refusal) return tell_refusal(page, estimate);
  page.heading(Page::Level::section, title_of(estimate));
  const Page::Indent indent(page);
  if (estimate.headline) page.line({"= {}", strong(headline_of(estimate, result.level))});
  page.chart([&] { return estimates_chart(page.graph(), estimate); });
  if (page.is_brief()) {
    if (!estimate.headline) tell_rows(page, estimate, result.level);
    for (const std::string& line : describe_rows(estimate, false)) page.paragraph(line);
    page.facts(facts_of(result, estimate));
    if (estimate.sensitivity && !(result.study && page.is_typeset()))
      tell_sensitivity(page, *estimate.sensitivity, result.level);
    return;
  }
  page.gap();
  page.facts(facts_of(result, estimate));
  page.gap();
  if (estimate.rows.size() > 1) tell_rows(page, estimate, result.level);
  if (!estimate.findings.overlap.empty()) tell_overlap(page, estimate.findings.overlap);
  if (!estimate.findings.balance.empty()) tell_balance(page, estimate.findings);
  if (estimate.sensitivity) tell_sensitivity(page, *estimate.sensitivity, result.level);
}

/// Every row of every estimate, in full precision. A query that has none has empty cells.
Page::Table spreadsheet(const EstimateResult& result) {
  const auto number = [](double value) { return std::isfinite(value) ? fmt::format("{}", value) : ""; };
  Page::Table table;
  table.rows.push_back({"query", "estimate", "std_error", "lower", "upper", "naive", "method", "rows_used",
                        "rows_left_out", "data"});
  for (const Estimate& estimate : result.estimates) {
    if (estimate.refusal) table.rows.push_back({estimate.query, "", "", "", "", "", "", "", "", ""});
    const std::string data = fmt::format("{}", fmt::join(describe_rows(estimate, true), ". "));
    for (const EstimateRow& row : estimate.rows) {
      table.rows.push_back({row.query, number(row.estimate), number(row.std_error),
                            number(row.interval.lower), number(row.interval.upper),
                            number(row.naive.value_or(NAN)), name_of(estimate.method),
                            total(estimate, &RowTally::used),
                            total(estimate, &RowTally::dropped) + total(estimate, &RowTally::outside) +
                                total(estimate, &RowTally::weightless),
                            data});
    }
  }
  return table;
}

void add_numbers(const EstimateRow& row, Json& json) {
  json["estimate"] = row.estimate;
  json["std_error"] = row.std_error;
  json["interval"] = to_json(row.interval);
  json["naive"] = row.naive ? Json(*row.naive) : Json();
  if (row.freedom) json["degrees_of_freedom"] = *row.freedom;
}

void add_diagnostics(const Diagnostics& diagnostics, Json& json) {
  Json& overlap = json["overlap"] = Json::array();
  for (const Overlap& arm : diagnostics.overlap) {
    overlap.push_back({{"arm", arm.arm},
                       {"rows", arm.rows},
                       {"effective_sample_size", arm.effective_rows},
                       {"largest_weight", arm.largest_share}});
    if (!arm.propensity) continue;
    overlap.back()["propensity"] = to_json(*arm.propensity);
    overlap.back()["histogram"] = {{"within", arm.within}, {"outside", arm.outside}};
  }
  Json& balance = json["balance"] = Json::array();
  for (const Balance& one : diagnostics.balance)
    balance.push_back({{"covariate", one.covariate}, {"raw", one.before}, {"weighted", one.after}});
  if (!diagnostics.balance.empty())
    json["balance_measure"] = diagnostics.balance_is_correlation ? "correlation" : "standardised difference";
  if (const auto& stage = diagnostics.first_stage) {
    json["instruments"] = stage->instruments;
    json["first_stage_f"] = stage->f_statistic;
    json["weak"] = stage->is_weak();
    Json& parts = json["anderson_rubin"] = Json::array();
    for (const Interval& part : stage->anderson_rubin) parts.push_back(to_json(part));
  }
  json["assumptions"] = diagnostics.assumptions;
  json["warnings"] = diagnostics.warnings;
}

Json design_json(const SamplingDesign& design) {
  Json json;
  if (design.clusters > 0) json["cluster"] = {{"column", design.cluster.name}, {"count", design.clusters}};
  if (!design.stratum.name.empty())
    json["strata"] = {{"column", design.stratum.name}, {"count", design.sizes.size()}};
  if (!design.weight.name.empty()) json["survey_weight"] = {{"column", design.weight.name}};
  return json;
}

void add_study(const EstimateResult& result, const Estimate& estimate, Json& json) {
  json["version"] = result.study->version;
  json["command"] = command_of(result);
  json["methods"] = to_text(estimate.graph, methods_of(result, estimate));
  const std::optional<GraphTestResult>& test = result.study->test;
  json["graph_test"] = test ? Json{{"tests", test->tests.size()}, {"failures", test->failures}} : Json();
}

Json to_json(const EstimateResult& result, const Estimate& estimate) {
  const Graph& graph = estimate.graph;
  if (estimate.refusal) {
    Json json = to_json(graph, *estimate.refusal);
    json["query"] = to_text(graph, estimate.query);
    json["instruments"] = graph.names(estimate.instruments);
    json["advice"] = advice_for(graph, estimate);
    return json;
  }
  Json json{{"query", to_text(graph, estimate.query)},
            {"status", "estimated"},
            {"estimand", estimate.method == Method::iv ? "local average treatment effect"
                                                       : to_text(graph, estimate.estimand)},
            {"method", name_of(estimate.method)},
            {"description", describe_method(result, estimate)}};
  if (!estimate.name.empty()) json["name"] = estimate.name;
  if (estimate.headline) {
    json["of"] = to_text(graph, estimate.rows[*estimate.headline].query);
    add_numbers(estimate.rows[*estimate.headline], json);
  }
  json["level"] = result.level;
  json["seed"] = result.seed;
  Json sources = Json::array();
  for (const auto& [source, tally, design] : estimate.sources) {
    sources.push_back({{"name", source},
                       {"rows_used", tally.used},
                       {"rows_dropped", tally.dropped},
                       {"missing", Json::object()},
                       {"rows_incomplete", tally.incomplete},
                       {"blanks", Json::object()},
                       {"rows_outside", tally.outside + tally.weightless}});
    if (!design.sizes.empty()) sources.back()["design"] = design_json(design);
    for (const RowTally::Gap& gap : tally.missing) sources.back()["missing"][gap.column] = gap.rows;
    for (const RowTally::Gap& gap : tally.blanks) sources.back()["blanks"][gap.column] = gap.rows;
  }
  json["rows_used"] = total(estimate, &RowTally::used);
  json["rows_dropped"] = total(estimate, &RowTally::dropped);
  if (estimate.held_rows) json["rows_held"] = *estimate.held_rows;
  json["sources"] = std::move(sources);
  for (const auto& [name, reading] : estimate.columns) json["columns"][name] = reading;
  if (!estimate.spared.empty()) json["left_aside"] = graph.names(estimate.spared);
  if (estimate.covariates) json["adjusted_for"] = graph.names(*estimate.covariates);
  Json& rows = json["rows"] = Json::array();
  for (const EstimateRow& row : estimate.rows) {
    constexpr std::array roles{"value", "part", "difference", "ratio"};
    rows.push_back({{"of", to_text(graph, row.query)},
                    {"role", roles.at(static_cast<std::size_t>(row.role))},
                    {"at", Json::object()}});
    for (const auto& [name, value] : row.at) rows.back()["at"][name] = value;
    add_numbers(row, rows.back());
  }
  add_diagnostics(estimate.findings, json);
  if (estimate.sensitivity) json["sensitivity"] = to_json(graph, *estimate.sensitivity);
  if (result.study) add_study(result, estimate, json);
  return json;
}

}  // namespace

std::string to_precision(double value, double std_error) {
  if (std::isinf(value)) return value < 0 ? "-infinity" : "infinity";
  const double decimals = std_error > 0 ? 2 - std::floor(std::log10(std_error)) : HUGE_VAL;
  if (decimals > 9 || std::abs(value) >= 1e12) return fmt::format("{:.6g}", value);
  return fmt::format("{:.{}f}", value, static_cast<int>(std::max(0.0, decimals)));
}

std::string interval_text(const Interval& interval, double std_error) {
  return fmt::format("{} to {}", to_precision(interval.lower, std_error),
                     to_precision(interval.upper, std_error));
}

Json to_json(const Interval& interval) {
  const auto end = [](double value) { return std::isfinite(value) ? Json(value) : Json(); };
  return Json::array({end(interval.lower), end(interval.upper)});
}

std::string describe_method(const EstimateResult& result, const Estimate& estimate) {
  const bool modelled = estimate.findings.used_models;
  const bool unadjusted = estimate.covariates && estimate.covariates->empty();
  switch (estimate.method) {
    case Method::regression:
      return "outcome regression, standardised";
    case Method::ipw:
      return "inverse-probability weighting, normalised";
    case Method::aipw:
      return estimate.covariates
                 ? "augmented inverse-probability weighting, doubly robust"
                 : "regressions on the terms from the inside out, each corrected by weighting";
    case Method::dml:
      return modelled ? fmt::format(
                            "double machine learning, doubly robust: cross-fitted splines and boosted trees "
                            "(seed {})",
                            result.seed)
             : unadjusted ? "the means of the arms, since nothing confounds"
                          : "the strata's own frequencies and means, which need no model";
    case Method::plugin:
      return fmt::format("the formula on {}, with {} bootstrap replicates (seed {})",
                         modelled ? "fitted conditionals" : "the strata's own frequencies and means",
                         result.replicates, result.seed);
    default:
      if (modelled)
        return fmt::format("two stages, on what learners leave of the covariates' part (seed {})",
                           result.seed);
      return unadjusted && estimate.instruments.size() == 1 ? "the Wald ratio" : "two-stage least squares";
  }
}

Phrase title_of(const Estimate& estimate) {
  Phrase title = estimate.headline ? estimate.rows[*estimate.headline].query : estimate.query;
  if (!estimate.name.empty()) title += {" ({})", estimate.name};
  return title;
}

std::string describe_design(const SamplingDesign& design) {
  std::vector<std::string> parts;
  if (design.clusters > 0)
    parts.push_back(fmt::format("{} clusters by {}", design.clusters, design.cluster.name));
  if (!design.stratum.name.empty())
    parts.push_back(
        fmt::format("{} by {}", counted(design.sizes.size(), "stratum", "strata"), design.stratum.name));
  if (!design.weight.name.empty()) parts.push_back("survey weights from " + design.weight.name);
  return printable(listed(parts));
}

void write(const EstimateResult& whole, Format format, const Style& style, const Sink& sink) {
  const EstimateResult result = is_document(format) ? without_folders(whole) : whole;
  const Graph& graph = result.problem.graph();
  if (format == Format::csv && result.across.empty()) return sink(to_csv(graph, spreadsheet(result)));
  const auto json = [&] {
    for (const Estimate& estimate : result.estimates) sink(json_line(to_json(result, estimate)));
    write_class_json(graph, result.across, sink,
                     [](const EstimateResult& member) { return to_json(member, member.estimates.front()); });
  };
  const std::string file = std::filesystem::path(result.problem.source.name()).filename().string();
  narrate("Estimates for " + file, format, style, sink, json, [&](Page& page) {
    const bool is_whole = result.study && !page.is_brief();
    if (is_whole) page.heading(Page::Level::title, strong("Estimates"));
    for (const Estimate& estimate : result.estimates) {
      page.gap();
      tell(page, result, estimate);
    }
    page.about(graph);
    tell_class(page, result.across,
               [&](const EstimateResult& member) { tell(page, member, member.estimates.front()); });
    if (is_whole) tell_study(page, result);
  });
}

}  // namespace docalc
