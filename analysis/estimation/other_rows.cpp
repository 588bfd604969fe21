#include <algorithm>
#include <cmath>

#include <docalc/analysis/estimation/steps.hpp>
#include <docalc/base/text.hpp>
#include <docalc/data/cell.hpp>
#include <docalc/numeric/estimate/by_row.hpp>
#include <docalc/symbolic/traversal.hpp>

namespace docalc {
namespace {

void add_gaps(const std::vector<RowTally::Gap>& more, std::vector<RowTally::Gap>& all) {
  for (const RowTally::Gap& gap : more) {
    const auto same = std::ranges::find(all, gap.column, &RowTally::Gap::column);
    (same == all.end() ? all.emplace_back(RowTally::Gap{gap.column}) : *same).rows += gap.rows;
  }
  std::ranges::sort(all, natural_less, &RowTally::Gap::column);
}

/// The cells as the held column would have them. Throws NeedsRows for one that it has nothing like.
Column read_like(const Column& held, const Numbers& wild, const Column& read) {
  Column column = held;
  column.values = read.values;
  column.owner = read.owner;
  const auto replace = [&](const auto& cell_for) {
    Numbers cells(read.values.begin(), read.values.end());
    for (double& cell : cells) cell = std::isnan(cell) ? cell : cell_for(cell);
    column.assign(std::move(cells));
  };
  if (held.is_categorical() && held.levels != read.levels) {
    std::map<double, double> codes;
    replace([&](double cell) {
      const auto [code, is_new] = codes.try_emplace(cell, -1);
      if (!is_new) return code->second;
      const auto level = std::ranges::lower_bound(held.levels, read.text(cell), natural_less);
      if (level != held.levels.end() && *level == read.text(cell))
        code->second = static_cast<double>(level - held.levels.begin());
      return code->second;
    });
  } else if (!wild.empty()) {
    replace([&](double cell) { return std::ranges::binary_search(wild, cell) ? NAN : cell; });
  }
  if (!held.is_discrete()) return column;
  const Numbers found =
      column.distinct(held.support.size() > Column::most_discrete ? SIZE_MAX : held.support.size());
  const bool are_too_many = found.empty() && column.range().first < HUGE_VAL;
  if (are_too_many || !std::ranges::includes(held.support, found)) throw NeedsRows::unforeseen();
  return column;
}

/// Leaves the rows that are some people. A weight that can be none is refused once its row is held.
void keep_weighty(Table& block) {
  const std::span<const double> survey = block.design.weight.values;
  if (std::ranges::any_of(survey, [](double weight) { return weight < 0; })) throw NeedsRows::unforeseen();
  block.rows.weightless = static_cast<std::size_t>(std::ranges::count(survey, 0));
  if (block.rows.weightless > 0) block.keep_if([&](Row row) { return survey[row] > 0; });
  block.rows.used = block.size();
}

}  // namespace

bool OtherRows::can_stream(const Problem& problem, const EstimationPlan& plan,
                           const EstimateOptions& options) {
  const Graph& graph = problem.graph();
  const bool is_one_sample = problem.data_files.size() == 1 && problem.knowledge.is_plain(graph) &&
                             graph.indicators().empty() && problem.diagram.recording.empty() &&
                             plan.gaps.empty();
  const bool are_rows_alone = !options.design.cluster && !options.design.strata &&
                              options.not_applicable.empty() && (!plan.drops_rows || plan.held.empty());
  return plan.models.method == Method::dml && !plan.regimes && is_one_sample && are_rows_alone;
}

OtherRows::OtherRows(const Problem& problem, const EstimationPlan& plan, const SourceSamples& sources,
                     const Targets& targets, Holding& holding)
    : problem_(problem),
      plan_(plan),
      sources_(sources),
      held_(sources.samples().front()),
      holding_(holding),
      tally_(held_.table().rows) {
  for (const Target& target : targets.all) {
    for (const Expression& term : terms_of(target.row.query)) {
      if (associations_.contains(term.term())) continue;
      std::optional<Averaged> averaged = association_by_row(held_, term.term());
      if (averaged && held_.counts().sum(averaged->weights) > 0)
        associations_.try_emplace(term.term(), held_.counts(), std::vector{*std::move(averaged)});
    }
  }
}

Table OtherRows::prepared(Table read) {
  const Graph& graph = problem_.graph();
  const Table& held = held_.table();
  Table block{.origin = read.origin, .lines = std::move(read.lines)};
  if (!held.design.weight.name.empty()) block.design.weight = *read.find(held.design.weight.name);
  for (const Column& column : held.columns) {
    const auto made = problem_.comparisons.find(*graph.find(column.name));
    block.columns.push_back(made == problem_.comparisons.end()
                                ? *read.find(column.name)
                                : Column::of(column.name, values_by_row(graph, read, made->second)));
  }
  block.rows.used = held.size() + block.size();  // It is no fault if a block has no complete row.
  block = complete_rows(std::move(block), [&](const Column& column, std::size_t /*row*/) {
    return plan_.drops_rows || column.name == held.design.weight.name;
  });
  keep_weighty(block);
  const std::map<Node, Numbers>& wild = sources_.rereading().wild;
  for (Column& column : block.columns) {
    const Node node = *graph.find(column.name);
    column = read_like(held_[node], wild.contains(node) ? wild.at(node) : Numbers(), column);
    if (!held_.incomplete().contains(node) && column.has_gaps()) throw NeedsRows::unforeseen();
  }
  tally_blanks(block, graph.names(sources_.wanted()));
  for (const auto count : {&RowTally::used, &RowTally::dropped, &RowTally::incomplete, &RowTally::weightless})
    tally_.*count += block.rows.*count;
  add_gaps(block.rows.missing, tally_.missing);
  add_gaps(block.rows.blanks, tally_.blanks);
  return block;
}

void OtherRows::stream(const std::function<void(const Sample&)>& use) {
  std::size_t done = holding_.held_rows();
  holding_.stream([&](Table read) {
    plan_.models.execution.report("Streaming row", done += read.size(), holding_.all_rows());
    const Sample block(held_, prepared(std::move(read)));
    if (block.size() == 0) return;
    use(block);
    for (auto& [term, totals] : associations_) totals.add(block.counts(), {*association_by_row(block, term)});
  });
}

std::optional<double> OtherRows::association(const Term& term) const {
  const auto totals = associations_.find(term);
  return totals == associations_.end() ? std::nullopt : std::optional(totals->second.mean(0).value());
}

}  // namespace docalc
