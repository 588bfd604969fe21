#include <algorithm>
#include <cmath>

#include <docalc/base/text.hpp>
#include <docalc/numeric/estimate/by_row.hpp>
#include <docalc/numeric/estimate/overlap.hpp>
#include <docalc/numeric/estimate/treatment_change.hpp>
#include <docalc/numeric/model/model.hpp>
#include <docalc/symbolic/print.hpp>
#include <docalc/symbolic/substitution.hpp>
#include <fmt/format.h>

namespace docalc {
namespace {

const char* const policy_help =
    "The data cannot tell what the policy does there. Ask about one that keeps closer to the treatments that "
    "were given, or about a subgroup.";

[[noreturn]] void refuse_policy_at(const TreatmentChange::Study& study, const Policy& policy, Row row) {
  throw InputError(fmt::format("{}: {} is undefined in this row, or has impossible parameters",
                               study.sample.place(row, policy.variable),
                               printable(to_text(study.graph, policy))));
}

/// A treatment with a few values. Each value that the policy gives has a regression of its own.
class ChangeOfArm : public TreatmentChange {
 public:
  ChangeOfArm(const Study& study, const Regime::Visit& visit, const Rows& rows, const Numbers& weights)
      : study_(study), sample_(study.sample), policy_(visit.policy), history_(visit.history), rows_(rows) {
    if (!policy_.is_rule() && policy_.family != "bernoulli") {
      throw InputError(fmt::format("{} is continuous, but column {} has only a few values", policy_.family,
                                   printable(treatment().name)));
    }
    for (const double value : treatment().support)
      groups_.push_back({value, chances(value, Value::random())});
    require_values();
    std::erase_if(groups_, [&](const Group& group) { return assigned(group).empty(); });
    weights_.resize(sample_.size());
    for (Group& group : groups_) weigh(group, weights);
  }

  Means regress(const Numbers& response, Family& family) override {
    Means means{Numbers(sample_.size()), Numbers(sample_.size())};
    const Family wanted = family;
    for (const Group& group : groups_) {
      Rows predicted;
      std::ranges::set_union(group.rows, assigned(group), std::back_inserter(predicted));
      Lesson lesson{response, history_, group.rows, wanted};
      const Numbers fitted =
          targeted(sample_, study_.learner.predict(lesson, predicted), lesson, weights_).means;
      if (lesson.family == Family::linear) family = Family::linear;
      for (const Row row : group.rows) means.as_treated[row] = fitted[row];
      for (const Row row : predicted) means.as_assigned[row] += group.chances[row] * fitted[row];
    }
    return means;
  }

 private:
  struct Group {
    double value = 0;
    Numbers chances;  ///< That the policy gives the value, by row.
    Rows rows;        ///< Those that had it, and could have had it under the policy.
  };

  const Column& treatment() const { return sample_[policy_.variable]; }

  Numbers chances(double value, const Value& natural) const {
    const Expression chance = with_values_for_random(
        policy_.chance_of(Value::of(treatment().text(value))),
        [&](const Event& input) { return input.variable == policy_.variable ? natural : input.value; });
    return values_by_row(study_.graph, sample_.table(), chance);
  }

  Rows assigned(const Group& group) const {
    Rows some = rows_;
    std::erase_if(some, [&](Row row) { return group.chances[row] == 0; });
    return some;
  }

  void require_values() const {
    for (const Row row : rows_) {
      double total = 0;
      for (const Group& group : groups_) {
        if (!(group.chances[row] >= 0 && group.chances[row] <= 1)) refuse_policy_at(study_, policy_, row);
        total += group.chances[row];
      }
      if (std::abs(total - 1) < 1e-9) continue;
      throw Undecided(
          fmt::format("no overlap: {} gives a value that no row has (first: {})",
                      printable(to_text(study_.graph, policy_)), sample_.place(row, policy_.variable)),
          policy_help);
    }
  }

  const Learner::Fit& propensity(double value) {
    if (const auto known = propensities_.find(value); known != propensities_.end()) return known->second;
    const Numbers& support = treatment().support;
    if (support.size() == 2 && value == support.front()) {
      Learner::Fit other = propensity(support.back());
      for (double& chance : other.means) chance = 1 - chance;
      return propensities_[value] = std::move(other);
    }
    const Numbers marks = sample_.indicator({{policy_.variable, value}});
    return propensities_[value] =
               study_.learner.predict({marks, history_, rows_, Family::logistic, true}, rows_);
  }

  /// The chance of the value under the policy, given the history alone.
  Numbers reach_of(const Group& group) {
    if (!policy_.is_on_natural_value()) return group.chances;
    Numbers reach(sample_.size());
    for (const double natural : treatment().support) {
      const Numbers given = chances(group.value, Value::of(treatment().text(natural)));
      for (const Row row : rows_)
        reach[row] += given[row] > 0 ? given[row] * propensity(natural).means[row] : 0;
    }
    return reach;
  }

  void weigh(Group& group, const Numbers& earlier) {
    const Numbers reach = reach_of(group);
    group.rows = sample_.rows_with({{policy_.variable, group.value}}, rows_);
    std::erase_if(group.rows, [&](Row row) { return reach[row] == 0; });
    std::string name = treatment().equals(group.value);
    if (!policy_.inputs().empty()) name += " under " + printable(to_text(study_.graph, policy_));
    if (sample_.units(group.rows) < 2) {
      throw Undecided(fmt::format("no overlap: {} of {} has {}, which gives no interval",
                                  group.rows.empty() ? "no row" : "only one row", sample_.source(), name),
                      policy_help);
    }

    const Rows target = assigned(group);
    const Arm arm{sample_, history_, name, group.rows, target, false, policy_help};
    check_strata(arm, study_.diagnostics);
    Learner::Fit fit = propensity(group.value);
    check_propensity(arm, fit.means, study_.diagnostics);
    const double share = sample_.units(group.rows) / sample_.units(rows_);
    if (!fit.exact) raise_to_floor(arm, study_.learner.floor(share), fit.means, study_.diagnostics);
    for (const Row row : group.rows) weights_[row] = earlier[row] * reach[row] / fit.means[row];
    report_overlap(arm, propensity(group.value).means, gathered(weights_, group.rows), study_.diagnostics);
  }

  Study study_;
  const Sample& sample_;
  Policy policy_;
  NodeSet history_;
  Rows rows_;
  std::vector<Group> groups_;
  std::map<double, Learner::Fit> propensities_;
};

/// A continuous treatment. Each row has a twin with the policy's dose, and the odds of being a twin are the
/// ratio of the two densities (Díaz and others 2023).
class ChangeOfDose : public TreatmentChange {
 public:
  ChangeOfDose(const Study& study, const Regime::Visit& visit, const Rows& rows, const Numbers& weights)
      : rows_(rows),
        originals_(first_rows(rows.size())),
        both_(first_rows(2 * rows.size())),
        dose_(visit.policy.variable),
        variables_(visit.history | NodeSet{dose_}),
        name_(printable(to_text(study.graph, visit.policy))),
        twins_(with_twins(study, doses_under(study, visit.policy))),
        learner_(twins_, study.execution, study.tilts.of(twice(rows))) {
    const Rows twins(both_.begin() + std::ssize(rows), both_.end());
    check_doses(twins, study.diagnostics);
    Numbers is_original(both_.size());
    std::fill_n(is_original.begin(), rows.size(), 1);
    Numbers chances =
        learner_.predict({is_original, variables_, both_, Family::logistic, true, {dose_}}, both_).means;
    const Arm arm{twins_, variables_, "the doses of " + name_, originals_, twins, false, policy_help};
    check_propensity(arm, chances, study.diagnostics);
    raise_to_floor(arm, study.learner.floor(1), chances, study.diagnostics);
    weights_.resize(study.sample.size());
    for (const Row own : originals_)
      weights_[rows[own]] = weights[rows[own]] * (1 - chances[own]) / chances[own];
    report_weights(name_, study.sample.counts().of(rows), gathered(weights_, rows), study.diagnostics);
    study.diagnostics.used_models = true;
  }

  Means regress(const Numbers& response, Family& family) override {
    const Numbers own = gathered(response, twice(rows_));
    Lesson lesson{own, variables_, originals_, family, false, {dose_}};
    const Numbers fitted =
        targeted(twins_, learner_.predict(lesson, both_), lesson, gathered(weights_, twice(rows_))).means;
    family = lesson.family;
    Means means{Numbers(response.size()), Numbers(response.size())};
    for (const Row row : originals_) {
      means.as_treated[rows_[row]] = fitted[row];
      means.as_assigned[rows_[row]] = fitted[row + rows_.size()];
    }
    return means;
  }

 private:
  static Rows twice(const Rows& rows) {
    Rows both = rows;
    both.insert(both.end(), rows.begin(), rows.end());
    return both;
  }

  /// For each of the rows. A random policy's are drawn.
  Numbers doses_under(const Study& study, const Policy& policy) const {
    if (policy.is_rule() ? !policy.is_on_natural_value() : policy.family == "bernoulli") {
      throw Undecided(
          fmt::format("no overlap: {} sets a continuous treatment to exact values, which no row has", name_),
          "Beside a policy, such a treatment can be shifted, as in X := X + 1, or drawn, as in X ~ "
          "normal(2, 1).");
    }
    const auto argument = [&](const Expression& formula) {
      return gathered(values_by_row(study.graph, study.sample.table(), formula), rows_);
    };
    Numbers doses = argument(policy.arguments.front());
    const Numbers second = argument(policy.arguments.back());
    Draws random(study.execution.seed, 2 + dose_);
    for (Row row = 0; row < doses.size(); ++row) {
      if (!policy.is_rule()) {
        const NamedDistribution law{operation_of(policy.expression()).value(), doses[row], second[row]};
        const double first_draw = random.uniform();
        doses[row] = law.is_valid() ? law.draw(first_draw, random.uniform()) : NAN;
      }
      if (!std::isfinite(doses[row])) refuse_policy_at(study, policy, rows_[row]);
    }
    return doses;
  }

  /// A row and its twin are one cluster, so that no model predicts for one from the other.
  Sample with_twins(const Study& study, const Numbers& doses) const {
    Table table = study.sample.only(variables_).table();
    table.keep(twice(rows_));
    Column& column = *std::ranges::find(table.columns, study.graph.name(dose_), &Column::name);
    Numbers cells(column.values.begin(), column.values.end());
    std::ranges::copy(doses, cells.begin() + std::ssize(rows_));
    column.assign(std::move(cells));

    SamplingDesign& design = table.design;
    Numbers clusters(both_.size());
    for (const Row row : originals_) {
      const bool is_alone = design.cluster.values.empty() || std::isnan(design.cluster.values[row]);
      clusters[row] = clusters[row + rows_.size()] =
          is_alone ? static_cast<double>(design.clusters++) : design.cluster.values[row];
    }
    design.cluster.assign(std::move(clusters));
    return {study.graph, std::move(table)};
  }

  /// A smooth model sees neither the end of the doses nor a heap on one of them.
  void check_doses(const Rows& twins, Diagnostics& diagnostics) const {
    const Column& dose = twins_[dose_];
    const auto [least, most] = std::ranges::minmax(gathered(dose.values, originals_));
    std::map<double, std::pair<double, double>> shares;  // As given, and as assigned.
    const double one_unit = 1 / twins_.units(originals_);
    double outside = 0;
    for (const Row row : originals_) {
      const double share = twins_.counts()[row] * one_unit;
      const double assigned = dose.values[twins[row]];
      shares[dose.values[row]].first += share;
      shares[assigned].second += share;
      outside += assigned < least || assigned > most ? share : 0;
    }
    if (outside >= std::max(0.01, 5 * one_unit)) {
      refuse_or_warn(fmt::format("{} takes {:.0f}% of the rows outside the doses that were given, {} to {}",
                                 name_, 100 * outside, dose.text(least), dose.text(most)),
                     outside >= std::max(0.05, 15 * one_unit), policy_help, diagnostics);
    }
    for (const auto& [value, share] : shares) {
      if (share.second < std::max(0.02, 10 * one_unit) || share.second < 20 * share.first) continue;
      refuse_or_warn(fmt::format("{} gives {:.0f}% of the rows the one dose {}, which hardly any had", name_,
                                 100 * share.second, dose.text(value)),
                     share.second >= 0.1, policy_help, diagnostics);
    }
  }

  Rows rows_;
  Rows originals_;  ///< Their numbers among the twins.
  Rows both_;
  Node dose_;
  NodeSet variables_;
  std::string name_;
  Sample twins_;
  Learner learner_;
};

}  // namespace

std::unique_ptr<TreatmentChange> TreatmentChange::of(const Study& study, const Regime::Visit& visit,
                                                     const Rows& rows, const Numbers& weights) {
  if (study.sample[visit.policy.variable].is_discrete())
    return std::make_unique<ChangeOfArm>(study, visit, rows, weights);
  return std::make_unique<ChangeOfDose>(study, visit, rows, weights);
}

}  // namespace docalc
