#include <algorithm>
#include <cmath>
#include <ranges>

#include <docalc/base/option.hpp>
#include <docalc/base/text.hpp>
#include <docalc/graph/separation.hpp>
#include <docalc/numeric/estimate/gaps.hpp>
#include <docalc/numeric/estimate/overlap.hpp>
#include <docalc/numeric/estimate/rest.hpp>
#include <fmt/format.h>

namespace docalc {
namespace {

Rows rows_without(const Rows& rows, const Rows& others) {
  Rows rest;
  std::ranges::set_difference(rows, others, std::back_inserter(rest));
  return rest;
}

/// For each variable, the rows that lack it without an excuse, if any do.
std::map<Node, Rows> unexplained(const Sample& sample, const Course& course) {
  std::map<Node, Rows> lacking;
  for (const Node node : sample.incomplete()) {
    for (Row row = 0; row < sample.size(); ++row) {
      if (std::isnan(sample[node].values[row]) && !course.excuses(node, row)) lacking[node].push_back(row);
    }
  }
  return lacking;
}

/// Whether, by the graph, the variable says nothing more about those that are not yet given, as they would be
/// under the held actions.
bool is_idle(const Graph& graph, const Roles& roles, Node variable, NodeSet given) {
  const NodeSet held = variables(roles.held);
  const NodeSet asked = roles.needed - given - held - NodeSet{variable};
  given.erase(variable);
  return asked.empty() || holds(graph, {{variable}, asked, given & graph.nodes(), {.out_of = held}});
}

/// Whether some value of it is found in lost rows alone, as with a column that marks them.
bool marks_loss(const Sample& sample, Node variable, const Rows& rows, const Rows& kept) {
  const Numbers& support = sample[variable].support;
  return support.size() <= Column::most_discrete && std::ranges::any_of(support, [&](double value) {
           const auto has = [&](Row row) { return sample[variable].values[row] == value; };
           return std::ranges::none_of(kept, has) && std::ranges::any_of(rows, has);
         });
}

}  // namespace

Gaps::Gaps(const Graph& graph, const Sample& sample, const Roles& roles, const Course& course,
           const Execution& execution, Diagnostics& diagnostics)
    : sample_(sample),
      learner_(sample_, execution, sample.tilts()),
      favoured_(roles.treatments | roles.outcomes),
      needed_(roles.needed),
      usable_(first_rows(sample.size())),
      tilts_(sample.tilts()) {
  const std::map<Node, Rows> lacking = unexplained(sample, course);
  NodeSet gappy;
  for (const auto& [node, rows] : lacking) {
    gappy.insert(node);
    if (roles.needed.contains(node)) usable_ = rows_without(usable_, rows);
  }
  if (usable_.size() == sample.size()) return;
  const std::string names = printable(listed(graph.names(gappy & roles.needed)));
  if (usable_.empty())
    throw InputError(fmt::format("{} has no complete row: each lacks {}", sample.source(), names));
  sample_ = sample.filled();

  NodeSet helpful = sample.nodes();
  for (const Node node : (sample.nodes() & graph.nodes()) - roles.needed) {
    const bool costs_rows = gappy.contains(node) && rows_without(usable_, lacking.at(node)) != usable_;
    if (costs_rows || is_idle(graph, roles, node, roles.needed - gappy)) helpful.erase(node);
  }
  NodeSet described;
  for (const GapModel& model : roles.gaps) described |= model.variables;
  if (!described.empty() && (gappy & roles.needed).is_subset_of(described)) helpful = {};
  std::vector<Node> order = graph.in_order((helpful & gappy) - described);
  std::ranges::stable_sort(order, {}, [&](Node node) { return sample.units(lacking.at(node)); });
  NodeSet given = helpful - gappy;
  Rows rows = first_rows(sample.size());
  for (const Node node : order) {
    Rows kept = rows_without(rows, lacking.at(node));
    if (kept.size() < rows.size()) {
      for (const Node other : (given & graph.nodes()) - (roles.needed - variables(roles.held))) {
        if (marks_loss(sample, other, rows, kept) && is_idle(graph, roles, other, given)) given.erase(other);
      }
      add_stage(node, {given, rows, kept}, diagnostics);
    }
    given.insert(node);
    rows = std::move(kept);
  }

  if (!stages_.empty()) {
    std::vector<std::string> grounds = graph.names(stages_.front().given & graph.nodes());
    if (stages_.size() > 1) grounds.emplace_back("the variables that have fewer gaps");
    const std::vector<std::string> own = graph.names((gappy & roles.needed) - described);
    diagnostics.assumptions.push_back(fmt::format(
        "Whether {}{} is missing does not depend on its value{}.", own.size() > 1 ? "one of " : "",
        printable(listed(own)), grounds.empty() ? "" : ", given " + printable(listed(grounds))));
  }
  const auto having = [&](Rows some, const NodeSet& nodes) {
    for (const Node node : nodes& gappy) some = rows_without(some, lacking.at(node));
    return some;
  };
  for (const GapModel& model : roles.gaps) {
    Stage stage{model.given, having(first_rows(sample.size()), model.among)};
    stage.kept = having(stage.rows, model.variables);
    if (stage.kept.size() == stage.rows.size()) continue;
    are_nested_ = are_nested_ && stage.rows == rows &&
                  (stages_.empty() || stages_.back().given.is_subset_of(stage.given));
    rows = stage.kept;
    add_stage(model.variables.front(), std::move(stage), diagnostics);
  }
  if (gappy.intersects(described)) {
    diagnostics.assumptions.push_back(
        fmt::format("The graph says why {} may be missing, and every kind of unit may be recorded.",
                    printable(listed(graph.names(gappy & described)))));
  }
  mean_tilt_ = sample.counts().mean(weighed(), usable_);
  tilts_ = Weights(weighed());
  diagnostics.used_models = diagnostics.used_models || learner_.has_modelled();
}

Gaps::Gaps(const Gaps& taught, const Sample& block, const Course& course, Diagnostics& diagnostics)
    : sample_(block.filled()),
      learner_(sample_, {}, {}),
      usable_(first_rows(block.size())),
      tilts_(block.tilts()),
      mean_tilt_(taught.mean_tilt_) {
  std::map<Node, Rows> lacking = unexplained(block, course);
  const auto lack_none = [&](const NodeSet& nodes) {
    return std::ranges::all_of(nodes,
                               [&](Node node) { return rows_without(usable_, lacking[node]) == usable_; });
  };
  for (const Stage& known : taught.stages_) {
    if (!lack_none(known.given)) throw NeedsRows::unforeseen();
    Stage& stage = stages_.emplace_back(Stage{known.given, usable_});
    usable_ = stage.kept = rows_without(usable_, lacking[known.variable]);
    stage.chances = known.model(sample_, stage.rows);
    raise_to_floor({sample_, stage.given, {}, stage.kept, stage.rows}, known.floor, stage.chances,
                   diagnostics);
  }
  if (!lack_none(taught.needed_ & block.incomplete())) throw NeedsRows::unforeseen();
  if (has_stages()) tilts_ = Weights(weighed());
}

Numbers Gaps::weighed() const {
  Numbers tilts(sample_.size());
  for (const Row row : usable_) {
    tilts[row] = sample_.tilts()[row];
    for (const Stage& stage : stages_) tilts[row] /= stage.chances[row];
    tilts[row] /= mean_tilt_;
  }
  return tilts;
}

void Gaps::add_stage(Node variable, Stage stage, Diagnostics& diagnostics) {
  const std::string name = printable(sample_[variable].name);
  const Arm arm{
      .sample = sample_,
      .covariates = stage.given,
      .name = name + " recorded",
      .rows = stage.kept,
      .target = stage.rows,
      .help = with_options(
          "The data cannot tell what {0} would be there. If those rows were censored, set the censoring node "
          "in each do(). If an earlier death settles an outcome, write it in. For a covariate that they "
          "cannot have, pass `not_applicable {0}`; to leave them out, `complete_cases`.",
          name)};
  check_strata(arm, diagnostics);
  Numbers is_kept(sample_.size());
  for (const Row row : stage.kept) is_kept[row] = 1;
  Learner::Fit fit =
      learner_.predict({is_kept, stage.given, stage.rows, Family::logistic, true, favoured_}, stage.rows);
  check_propensity(arm, fit.means, diagnostics);
  stage.chances = std::move(fit.means);
  stage.variable = variable;
  stage.model = std::move(fit.elsewhere);
  stage.floor = fit.exact ? 0 : learner_.floor(arm.units() / arm.target_units());
  raise_to_floor(arm, stage.floor, stage.chances, diagnostics);
  stages_.push_back(std::move(stage));
}

Numbers Gaps::expected_in(const Stage& stage, const Numbers& influence, std::vector<Prediction>& models) {
  models.resize(stages_.size());
  Prediction& model = models[static_cast<std::size_t>(&stage - stages_.data())];
  if (model) return model(sample_, stage.rows);
  Learner::Fit fit =
      learner_.predict({influence, stage.given, stage.kept, Family::linear, true, favoured_}, stage.rows);
  model = std::move(fit.elsewhere);
  return std::move(fit.means);
}

Numbers Gaps::restored_in_turn(Numbers influence, std::vector<Prediction>& models) {
  for (const Stage& stage : stages_) {
    for (const Row row : usable_) influence[row] *= stage.chances[row];
  }
  for (const Stage& stage : stages_ | std::views::reverse) {
    Numbers expected = expected_in(stage, influence, models);
    for (const Row row : stage.kept) expected[row] += (influence[row] - expected[row]) / stage.chances[row];
    influence = std::move(expected);
  }
  return influence;
}

/// Each stage adds what the error of its own chances does, to first order.
Numbers Gaps::restored_at_once(const Numbers& weighted, std::vector<Prediction>& models) {
  Numbers influence = weighted;
  for (const Stage& stage : stages_) {
    const Numbers expected = expected_in(stage, weighted, models);
    for (const Row row : stage.rows) influence[row] += stage.chances[row] * expected[row];
    for (const Row row : stage.kept) influence[row] -= expected[row];
  }
  return influence;
}

Numbers Gaps::spread(Numbers influence, std::vector<Prediction>& models) {
  for (const Row row : usable_) influence[row] /= sample_.tilts()[row];
  return are_nested_ ? restored_in_turn(std::move(influence), models) : restored_at_once(influence, models);
}

Numbers Gaps::amendment(const Numbers& influence, std::vector<Prediction>& models) {
  Numbers added = spread(influence, models);
  for (const Row row : usable_) added[row] -= influence[row] / sample_.tilts()[row];
  return added;
}

Linearised Gaps::restored(double value, Numbers influence) {
  if (stages_.empty()) return {value, std::move(influence)};
  const Weights& counts = sample_.counts();
  value -= counts.sum(influence);
  const Weights& survey = sample_.tilts();
  std::vector<Prediction> models;
  influence = spread(std::move(influence), models);
  const double shift = sample_.weights().sum(influence);
  for (Row row = 0; row < influence.size(); ++row)
    influence[row] = survey[row] * (influence[row] - shift / counts.total());
  return {value + shift, std::move(influence)};
}

}  // namespace docalc
