#include <algorithm>
#include <cmath>

#include <docalc/base/option.hpp>
#include <docalc/base/text.hpp>
#include <docalc/graph/reach.hpp>
#include <docalc/numeric/estimate/course.hpp>
#include <fmt/format.h>

namespace docalc {
namespace {

/// Those of the variables that at least this share of the rows lack.
NodeSet blank_in(const Sample& sample, const NodeSet& variables, const Rows& rows, double share = 1) {
  NodeSet found;
  for (const Node node : variables& sample.incomplete()) {
    if (!rows.empty() && sample.units(sample.rows_having({node}, rows)) <= (1 - share) * sample.units(rows))
      found.insert(node);
  }
  return found;
}

bool is_settled(const Sample& sample, const NodeSet& outcomes, const Rows& rows) {
  return std::ranges::all_of(outcomes, [&](Node outcome) {
    const Numbers values = gathered(sample[outcome].values, sample.rows_having({outcome}, rows));
    return !values.empty() && std::ranges::count(values, values.front()) == std::ssize(values);
  });
}

Rows rows_that_left(const Sample& sample, const Event& stay) {
  const double value = sample.value_of(stay);
  Rows rows = sample.rows_having({stay.variable}, first_rows(sample.size()));
  std::erase_if(rows, [&](Row row) { return sample[stay.variable].values[row] == value; });
  return rows;
}

}  // namespace

void require_recorded(const Sample& sample, const NodeSet& variables, const Rows& rows) {
  for (const Node node : variables& sample.incomplete()) {
    const auto bare =
        std::ranges::find_if(rows, [&](Row row) { return std::isnan(sample[node].values[row]); });
    if (bare == rows.end()) continue;
    throw Undecided(
        sample.place(*bare, node) +
            ": the formula needs this value before it comes to the event that left it blank",
        with_options(
            "Give the graph an arrow from that event to it, or leave such rows out with `complete_cases`."));
  }
}

Course::Course(const Graph& graph, const Sample& sample, const Roles& roles) {
  if (const std::optional<Node> file = sample.file()) {
    for (const double value : sample[*file].support) {
      const Rows rows = sample.rows_with({{*file, value}});
      excuse(sample, blank_in(sample, sample.nodes(), rows), rows);
    }
  }
  if (!sample.incomplete().intersects(roles.needed)) return;
  find_endings(graph, sample, roles);
  find_censors(graph, sample, roles);
}

Course::Course(const Course& taught, const Sample& block) {
  for (const auto& [stay, hides] : taught.censors_) excuse(block, hides, rows_that_left(block, stay));
}

void Course::find_endings(const Graph& graph, const Sample& sample, const Roles& roles) {
  std::vector<std::string> events;
  for (const Node node : graph.in_order(roles.needed - roles.outcomes - roles.treatments)) {
    if (sample[node].support.size() > Column::most_discrete) continue;
    for (const double value : sample[node].support) {
      Rows rows = sample.rows_with({{node, value}});
      std::erase_if(rows, [&](Row row) { return !endings_.empty() && endings_[row]; });
      const NodeSet hides =
          blank_in(sample, sample.nodes() - roles.outcomes - ancestors(graph, {node}), rows);
      if (!(hides & roles.needed).intersects(descendants(graph, {node})) ||
          !is_settled(sample, roles.outcomes, rows))
        continue;
      endings_.resize(sample.size());
      for (const Row row : rows) endings_[row] = node;
      excuse(sample, hides, rows);
      events.push_back(sample[node].equals(value));
    }
  }
  if (events.empty()) return;
  assumptions_.push_back(
      fmt::format("Later cells are blank, and {} never varies, after {}. So it is settled by then, whatever "
                  "is done later.",
                  printable(listed(graph.names(roles.outcomes))), listed(events)));
}

void Course::find_censors(const Graph& graph, const Sample& sample, const Roles& roles) {
  std::vector<std::string> stays;
  for (const Event& stay : only(roles.held, sample.nodes())) {
    const Rows rows = rows_that_left(sample, stay);
    const NodeSet hides = blank_in(sample, sample.nodes() - ancestors(graph, {stay.variable}), rows, 0.9);
    if (!sample[stay.variable].is_discrete() || !hides.intersects(roles.needed)) continue;
    censors_.push_back({stay, hides});
    excuse(sample, hides, rows);
    stays.push_back(sample[stay.variable].equals(sample.value_of(stay)));
  }
  if (stays.empty()) return;
  assumptions_.push_back(
      fmt::format("The rows with {} stand for those that were censored, given what was recorded until then.",
                  listed(stays)));
}

void Course::excuse(const Sample& sample, const NodeSet& variables, const Rows& rows) {
  for (const Node node : variables) {
    std::vector<bool>& marks = excused_[node];
    marks.resize(sample.size());
    for (const Row row : rows) marks[row] = true;
  }
}

bool Course::excuses(Node variable, Row row) const {
  const auto marks = excused_.find(variable);
  return marks != excused_.end() && marks->second[row];
}

}  // namespace docalc
