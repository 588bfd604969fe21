#include <algorithm>
#include <cmath>
#include <set>

#include <docalc/api/estimation/study.hpp>
#include <docalc/base/text.hpp>
#include <docalc/symbolic/print.hpp>
#include <fmt/core.h>

namespace docalc {
namespace {

NodeSet all_variables(const Events& events) {
  NodeSet found = variables(events);
  for (const Event& event : events) found |= all_variables(event.world);
  return found;
}

/// Gives a variable the same levels in all tables.
void align_levels(std::vector<Table>& tables) {
  std::map<std::string, std::set<std::string, decltype(&natural_less)>> levels;
  for (const Table& table : tables) {
    for (const Column& column : table.columns)
      levels.try_emplace(column.name, natural_less).first->second.insert(column.levels.begin(), column.levels.end());
  }
  for (Table& table : tables) {
    for (Column& column : table.columns) {
      const std::vector<std::string> all(levels.at(column.name).begin(), levels.at(column.name).end());
      if (all == column.levels) continue;
      if (!column.is_categorical())
        throw InputError(fmt::format("{}: this is a number, but another file has {} here", table.place(0, column), shown_cell(all.front())));
      Numbers values;
      for (const double value : column.values)
        values.push_back(static_cast<double>(std::ranges::lower_bound(all, column.text(value), natural_less) - all.begin()));
      column = Column::of(column.name, std::move(values), all);
    }
  }
}

/// Takes the last column out of the table, and gives each row as often as that says.
Rows repeated_rows(Table& table) {
  constexpr double most = 50'000'000;
  const Column counts = table.columns.back();
  table.columns.pop_back();
  for (Row row = 0; row < table.size(); ++row) {
    const double count = counts.values[row];
    if (counts.is_categorical() || count < 0 || count != std::floor(count)) {
      throw InputError(fmt::format("{}: {} is not a number of people", table.place(row, counts), shown_cell(counts.text(count))),
                       "An interval needs counts: shares and survey weights do not say how much data there are.");
    }
  }
  if (const double total = sum_of(counts.values); total == 0 || total > most)
    throw InputError(fmt::format("the counts in {} add up to {}, and must to between 1 and {}", table.origin.name, total, most));
  Rows rows;
  for (Row row = 0; row < table.size(); ++row) rows.insert(rows.end(), static_cast<std::size_t>(counts.values[row]), row);
  return rows;
}

}  // namespace

Study::Study(const Problem& problem, const EstimationPlan& plan, const std::optional<Data>& data, const EstimateOptions& options)
    : problem_(problem) {
  const Graph& graph = problem.graph();
  std::map<std::size_t, NodeSet> needed;
  for (const auto& [asked, formula] : plan.formulas) {
    if (problem.knowledge.is_plain(graph)) {
      // The query's own variables are for the naive association.
      needed[0] |= plan.models.covariates | plan.instruments | (all_variables(asked.events()) & graph.observed());
      if (plan.route == EstimationPlan::Route::instruments) continue;
    }
    for (const Expression& term : terms_of(formula)) needed[distribution_of(term.term())] |= term.term().shape().variables() - graph.indicators();
  }
  if (needed.empty()) throw InputError("the query has no term to estimate");

  std::vector<Table> tables;
  std::size_t without_file = 0;
  for (const auto& [distribution, nodes] : needed) {
    ColumnRequest request{.names = graph.names(nodes), .threads = options.threads};
    if (options.weight) request.names.push_back(*options.weight);
    const std::optional<std::string>& file = problem.data_files[distribution];
    // --data replaces the file of a lone distribution.
    const bool given = data && (!file || problem.data_files.size() == 1);
    if ((!given && !file) || (given && ++without_file > 1)) {
      throw InputError(fmt::format("there are no data for {}", to_text(graph, Term::of(problem.knowledge.distributions[distribution]))),
                       "Name a CSV file with --data, or one for each distribution: known P(...) from \"file.csv\".");
    }
    if (options.progress) options.progress("Reading the data");
    tables.push_back((given ? *data : Data(std::filesystem::path(problem.source.name()).parent_path() / *file)).table(request));
    distributions_.push_back(distribution);
  }
  align_levels(tables);
  for (Table& table : tables) {
    const Rows rows = options.weight ? repeated_rows(table) : Rows();
    const Sample sample(graph, table);
    samples_.push_back(options.weight ? sample.subset(rows) : sample);
    tallies_.emplace_back(table.origin.name, table.rows).second.used = samples_.back().size();
  }
}

std::size_t Study::distribution_of(const Term& term) const {
  const Knowledge& knowledge = problem_.knowledge;
  if (const auto known = knowledge.source_of(term.shape())) return *known;
  // Weights over a value that does not matter can come from any sample that has the variable.
  for (std::size_t distribution = 0; distribution < knowledge.distributions.size(); ++distribution) {
    if (term.actions.empty() && term.shape().variables().is_subset_of(knowledge.distributions[distribution].variables())) return distribution;
  }
  throw InputError(fmt::format("there are no data for {}", to_text(problem_.graph(), term)),
                   "Give each experiment a statement of its own: known P(... | do(...)) from \"file.csv\".");
}

std::size_t Study::source_of(const Term& term) const {
  return static_cast<std::size_t>(std::ranges::find(distributions_, distribution_of(term)) - distributions_.begin());
}

const Variable* Study::find(Node variable) const {
  const auto has = [&](const Sample& sample) { return sample.nodes().contains(variable); };
  const auto sample = std::ranges::find_if(samples_, has);
  return sample == samples_.end() ? nullptr : &(*sample)[variable];
}

}  // namespace docalc
