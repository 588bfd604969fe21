#include <algorithm>

#include <docalc/api/known_data.hpp>
#include <docalc/base/error.hpp>
#include <docalc/base/text.hpp>
#include <docalc/symbolic/print.hpp>
#include <fmt/core.h>

namespace docalc {
namespace {

/// Keeps the cells in which the indicators among the variables are as the known distribution has them.
void keep_population(Counts& counts, const Graph& graph, const Shape& known) {
  for (std::size_t i = 0; i < counts.variables.size(); ++i) {
    const Node node = graph.find(counts.variables[i].name).value();
    if (!graph.indicators().contains(node)) continue;
    const char* const wanted = known.observations.contains(node) ? "1" : "0";
    const std::optional<std::size_t> code = counts.variables[i].find(wanted);
    std::erase_if(counts.cells, [&](const Counts::Cell& cell) { return cell.values[i] != code; });
    counts.total = 0;
    for (const Counts::Cell& cell : counts.cells) counts.total += cell.weight;
    if (counts.total.sign() == 0) {
      throw InputError(fmt::format("{} has a column for the indicator {}, but no row where it is {}",
                                   counts.source, graph.name(node), wanted),
                       "Remove the column if all rows belong to the known distribution.");
    }
  }
}

}  // namespace

bool KnownData::is_wanted(const Problem& problem, const CountOptions& options) {
  return !options.data.empty() ||
         (!problem.model &&
          std::ranges::any_of(problem.data_files, [](const auto& file) { return file.has_value(); }));
}

KnownData::KnownData(const Problem& problem, const CountOptions& options)
    : problem_(problem),
      weight_(options.weight == "1" ? std::nullopt : options.weight),
      weight_stated_(options.weight.has_value()) {
  const std::filesystem::path folder = std::filesystem::path(problem.source.name()).parent_path();
  const auto open = static_cast<std::size_t>(std::ranges::count(problem.data_files, std::optional<std::string>()));
  if (!options.data.empty() && options.data.size() != open) {
    throw InputError(
        open == 0 ? "no known distribution is left for --data"
                  : fmt::format("it is not clear which of {} known distributions the data are for", open),
        "Name each one's file in its own line: known P(Y | do(X)) from \"trial.csv\". --data is for the one "
        "that has none.");
  }
  auto next = options.data.begin();
  for (const std::optional<std::string>& file : problem.data_files) {
    if (file) {
      data_.emplace_back(Data(folder / *file, options.categorical));
    } else {
      data_.push_back(next == options.data.end() ? std::nullopt : std::optional(*next++));
    }
  }
}

std::shared_ptr<const Counts> KnownData::counts(std::size_t source, const NodeSet& variables) {
  const Graph& graph = problem_.graph();
  const Shape& known = problem_.knowledge.distributions[source];
  if (!has(source)) {
    throw InputError(
        fmt::format("there are no data for the known distribution {}", to_text(graph, Term::of(known))),
        "Add from \"file.csv\" to its line, or pass --data.");
  }
  auto& [read, counts] = last_read_[source];
  if (counts && read == variables) return counts;
  counts = nullptr;
  const NodeSet indicators = graph.marks().transport | (graph.marks().selection & known.observations);
  Counts found =
      data_[source]->counts({graph.names(variables - graph.indicators()), graph.names(indicators), weight_});
  keep_population(found, graph, known);
  constexpr std::size_t most_rows_of_a_table = 20'000;
  if (!weight_stated_ && found.rows.used <= most_rows_of_a_table) refuse_table_of_counts(*data_[source]);
  read = variables;
  return counts = std::make_shared<Counts>(std::move(found));
}

/// Read row by row, a table of counts would give an answer that looks right and is not.
void KnownData::refuse_table_of_counts(const Data& data) const {
  const Graph& graph = problem_.graph();
  ColumnRequest request{.optional_names = graph.names(graph.observed())};
  for (const char* const name : {"count", "counts", "n", "freq", "frequency"}) {
    const auto is_same = [&](const std::string& other) { return case_folded(other) == name; };
    if (std::ranges::none_of(request.optional_names, is_same)) request.optional_names.emplace_back(name);
  }
  std::optional<Counts> all;
  try {
    all = data.counts(request);
  } catch (const InputError&) {
    return;  // A fault in a column that the query does not use is none of its business.
  }
  const Counts::Variable& last = all->variables.back();
  const auto same_values = [](const Counts::Cell& a, const Counts::Cell& b) {
    return std::equal(a.values.begin(), a.values.end() - 1, b.values.begin());
  };
  if (graph.find(last.name) || !last.numeric || all->cells.size() != all->rows.used ||
      std::ranges::adjacent_find(all->cells, same_values) != all->cells.end()) {
    return;
  }
  throw InputError(fmt::format("{} looks like a table of counts: no row repeats, and it has a column {}",
                               all->source, last.name),
                   fmt::format("Pass --weight {}, or --weight 1 if each row is one unit.", last.name));
}

DataUse KnownData::use_of(const Counts& counts) const {
  return {counts.source, counts.rows,
          weight_ || counts.total != counts.rows.used ? std::optional(counts.total) : std::nullopt};
}

}  // namespace docalc
