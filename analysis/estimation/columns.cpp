#include <algorithm>
#include <cmath>
#include <set>

#include <docalc/analysis/estimation/steps.hpp>
#include <docalc/base/option.hpp>
#include <docalc/base/text.hpp>
#include <docalc/data/suspects.hpp>
#include <fmt/format.h>

namespace docalc {
void fill_not_applicable(const Graph& graph, const EstimationPlan& plan, const EstimateOptions& options,
                         Table& table) {
  const NodeSet named = named_nodes(graph, options.not_applicable, "not_applicable");
  if (const NodeSet wrong = named & (plan.treatments | plan.outcomes); !wrong.empty()) {
    throw InputError(with_options("`not_applicable` is for covariates, and the query is about {}",
                                  graph.name(wrong.front())));
  }
  for (Column& column : table.columns) {
    if (!named.contains(*graph.find(column.name)) || !column.has_gaps()) continue;
    if (column.is_categorical()) {
      column.label_gaps("(not applicable)");
      continue;
    }
    // A number of its own is a heap, and so has a term of its own.
    const auto [least, most] = column.range();
    const double filler = least < most ? least - (most - least) / 10 : least == most ? least - 1 : 0;
    Numbers cells(column.values.begin(), column.values.end());
    std::ranges::replace_if(cells, [](double cell) { return std::isnan(cell); }, filler);
    column.assign(std::move(cells));
  }
}

Rereading settle_columns(const Graph& graph, const EstimationPlan& plan, const NodeSet& wanted,
                         SourceTables& tables) {
  Rereading found;
  for (const auto& [distribution, table] : tables) {
    const Sample sample(graph, table);
    found.coded |= coded_columns(graph, plan, sample.only(wanted & sample.nodes()));
  }
  for (auto& [distribution, table] : tables) {
    for (Column& column : table.columns) {
      const Node node = *graph.find(column.name);
      if (found.coded.contains(node)) column.make_categorical();
      if (!wanted.contains(node)) continue;
      const bool is_covariate = !(plan.outcomes | plan.treatments | plan.instruments).contains(node);
      const Column read = column;
      if (!is_covariate || plan.drops_rows) {
        refuse_outliers(table, column);
      } else if (const std::optional<std::size_t> row = blank_outliers(table, column)) {
        std::set<double> wild;
        for (Row each = 0; each < table.size(); ++each) {
          if (std::isnan(column.values[each]) && !std::isnan(read.values[each]))
            wild.insert(read.values[each]);
        }
        found.wild[node].assign(wild.begin(), wild.end());
        found.warnings.push_back(
            with_options("{}: {} is far from the other numbers. It was taken for a missing value, as was any "
                         "like it; `numeric {}` keeps them.",
                         table.place(*row, read), read.text(read.values[*row]), printable(read.name)));
      }
    }
  }
  return found;
}

std::string reading_of(const Column& column, bool is_coded) {
  if (!column.value_labels.empty()) {
    Column plain = column;
    const std::string legend = legend_of(std::exchange(plain.value_labels, {}));
    return fmt::format("{} ({})", reading_of(plain, is_coded), legend);
  }
  const std::size_t values = column.support.size();
  if (is_coded)
    return fmt::format("{} categories, since the outcome or the treatment jumps from each number to the next",
                       values);
  if (column.is_categorical()) return counted(values, "category", "categories");
  if (!column.truth_words.empty()) return "1 for yes and 0 for no";
  if (values == 0) return "amounts";
  return values > 2 ? fmt::format("amounts with {} values", values)
                    : printable(values == 1 ? column.text(column.support.front())
                                            : column.text(column.support.front()) + " or " +
                                                  column.text(column.support.back()));
}

}  // namespace docalc
