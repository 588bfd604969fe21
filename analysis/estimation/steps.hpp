#pragma once

#include <map>

#include <docalc/analysis/estimate.hpp>
#include <docalc/analysis/estimation/holding.hpp>
#include <docalc/numeric/estimate/course.hpp>
#include <docalc/numeric/estimate/sensitivity.hpp>

/// The steps of an estimate, each in a file of its own: a plan, its samples, and the numbers to report.
namespace docalc {

/// The problem with this one query, in which a child of the compared variables takes the place of each
/// comparison: ATE(X, Y | Age >= 50) is then an effect in a subgroup.
/// Nothing if the query has no comparison, or one that no such child can stand for.
std::optional<Problem> with_comparisons_named(const Problem& problem, const Query& query);
/// The column of such a child, from those of its parents. Throws InputError if it is never 1.
Column column_of_comparison(const Problem& problem, Node node, const Table& table);

/// What the graph and the options say about how to estimate a query, before the rows are read.
struct EstimationPlan {
  enum class Route : std::uint8_t { adjustment, instruments, formula };

  Route route = Route::formula;
  std::optional<Answer> refusal;
  NuisanceModels models;
  bool drops_rows = false;  ///< It uses complete cases alone.
  NodeSet treatments;       ///< All that the query sets.
  NodeSet outcomes;
  Events held;  ///< The actions that are the same constants in all terms of the query.
  NodeSet instruments;
  std::vector<GapModel> gaps;           ///< Those that the graph describes.
  std::map<Term, Expression> formulas;  ///< For each term of the query, with the same free symbols.
  /// A formula for the query, whose terms have none of their own. Then `formulas` has the terms of this.
  std::optional<Expression> whole;
  /// It is set if that is arithmetic on `Regime`s.
  struct Regimes {
    Graph graph;         ///< In which they are found.
    Expression formula;  ///< In known terms. It is only shown.
  };
  std::optional<Regimes> regimes;
  std::vector<std::string> assumes;  ///< The statements of the file on which the formulas rest.
  std::vector<std::string> warnings;
};

/// Throws InputError if the options do not fit the query or the graph.
EstimationPlan plan_estimation(const Problem& problem, const Expression& query, const KnownData& data,
                               const EstimateOptions& options);

/// The same for a query that has policies.
EstimationPlan plan_policies(const Problem& problem, const Query& query, const KnownData& data,
                             const EstimateOptions& options);

/// Where the graph says why values are missing: a plan, and the problem that it is for. Mostly that is the
/// one of complete data, with models that weight for the gaps. Otherwise the plan has the formula in recorded
/// terms.
std::pair<Problem, EstimationPlan> plan_with_gaps(
    const Problem& problem, const Expression& query, const EstimateOptions& options,
    const std::function<EstimationPlan(const Problem&)>& plan_for);

/// By known distribution.
using SourceTables = std::map<std::size_t, Table>;

/// The held rows of the columns that the plan needs. Where those have gaps, the graph's other columns come
/// too, since they may stand in for one, or explain its gaps.
SourceTables read_tables(const Problem& problem, const EstimationPlan& plan, const KnownData& known,
                         const EstimateOptions& options, Holding& holding);

/// The plan without the covariates that have gaps in these tables, as far as the graph allows.
EstimationPlan with_gaps_spared(EstimationPlan plan, const Problem& problem, const Expression& query,
                                const EstimateOptions& options, const SourceTables& tables);

/// Gives the blanks of the covariates that the options name a value of their own.
void fill_not_applicable(const Graph& graph, const EstimationPlan& plan, const EstimateOptions& options,
                         Table& table);

/// The columns of whole numbers that act as codes, where the method would take them for amounts: the outcome
/// or the treatment jumps about from each number to the next.
NodeSet coded_columns(const Graph& graph, const EstimationPlan& plan, const Sample& sample);

/// What was made of numbers that are not what they seem.
struct Rereading {
  NodeSet coded;                 ///< Whole numbers that act as codes, and have become categories.
  std::map<Node, Numbers> wild;  ///< The numbers that were taken for missing values, in ascending order.
  std::vector<std::string> warnings;
};

/// A covariate's wild numbers become gaps, if the plan can use their rows. Any others throw InputError.
Rereading settle_columns(const Graph& graph, const EstimationPlan& plan, const NodeSet& wanted,
                         SourceTables& tables);

/// "amounts", or "3 categories". The column has its support.
std::string reading_of(const Column& column, bool is_coded);

/// A sample for each known distribution that a plan's formulas use.
class SourceSamples {
 public:
  SourceSamples(const Problem& problem, const EstimationPlan& plan, const KnownData& known,
                SourceTables tables);

  const std::vector<Sample>& samples() const { return samples_; }
  /// The variables of the formulas and the query.
  const NodeSet& wanted() const { return wanted_; }
  const Rereading& rereading() const { return rereading_; }
  /// The index of the sample that a term of a formula is estimated from.
  std::size_t source_of(const Term& term) const;
  /// The first that has it, or null.
  const Sample* sample_with(Node variable) const;

  /// In all samples. None if it is continuous.
  std::vector<std::string> values_of(Node variable) const;

 private:
  const Problem& problem_;
  std::vector<std::size_t> distributions_;
  std::vector<Sample> samples_;
  NodeSet wanted_;
  Rereading rereading_;
};

/// A row that is yet to be estimated.
struct Target {
  EstimateRow row;
  Expression formula;  ///< With a constant for each value.
  Scale scale = Scale::plain;
};

struct Targets {
  std::vector<Target> all;
  std::optional<std::size_t> headline;
  /// What an assumed formula divides by, such as the share of compliers.
  std::optional<std::size_t> divisor;
  std::optional<Node> dose;
  Expression estimand;
  std::map<Term, Expression> formulas;  ///< For each term of the headline.
};

/// The numbers to report. A free symbol takes each value of a discrete variable (of a binary outcome, only
/// the second), or the deciles of a continuous one; but for a continuous outcome, the mean is given. A lone
/// term with a free discrete treatment is also compared with its first level.
Targets targets_of(const Problem& problem, const Expression& query, const EstimationPlan& plan,
                   const SourceSamples& sources);

/// The same for a query that has policies. A lone term is also compared with what happened.
Targets targets_of_policies(const Problem& problem, const Query& query, const EstimationPlan& plan,
                            const SourceSamples& sources);

/// The rows that a sample lacks, read as its own were.
class OtherRows {
 public:
  /// Whether a sample may do, as far as can be told without the data.
  static bool can_stream(const Problem& problem, const EstimationPlan& plan, const EstimateOptions& options);

  OtherRows(const Problem& problem, const EstimationPlan& plan, const SourceSamples& sources,
            const Targets& targets, Holding& holding);

  /// Throws NeedsRows if they have what the sample has not.
  void stream(const std::function<void(const Sample&)>& use);
  /// After that, these two are of all rows. The term is one of the targets'.
  const RowTally& tally() const { return tally_; }
  std::optional<double> association(const Term& term) const;

 private:
  Table prepared(Table read);

  const Problem& problem_;
  const EstimationPlan& plan_;
  const SourceSamples& sources_;
  const Sample& held_;
  Holding& holding_;
  RowTally tally_;
  std::map<Term, MeanTotals> associations_;
};

/// Works out a `Sensitivity` from a few more targets.
class SensitivityProbe {
 public:
  /// Throws InputError if a benchmark is no covariate.
  SensitivityProbe(const Problem& problem, const EstimationPlan& plan, const SourceSamples& sources,
                   const Targets& targets, const EstimateOptions& options);

  /// To be estimated with the others, and with their outcomes traced.
  const std::vector<Target>& targets() const { return targets_; }
  /// From the results of those, and the row of the headline.
  Sensitivity conclude(std::span<const Measured> results, const Measured& headline,
                       const Estimate& estimate) const;

 private:
  void add_benchmarks(const Dependence& dependence, Sensitivity& found) const;

  const EstimationPlan& plan_;
  const Sample& sample_;
  double level_;
  NodeSet named_;
  Yardstick yardstick_;
  std::string obstacle_;
  std::vector<Target> targets_;
};

/// The target's row, with its numbers.
EstimateRow row_of(const Target& target, Measured result, double level);
/// True for a probability, and for the mean of zeros and ones.
bool is_probability(const Expression& query, const SourceSamples& sources);

/// The proof, the test of the graph and the options.
StudyRecord record_study(const Problem& problem, const std::optional<Data>& data, const KnownData& known,
                         const EstimateOptions& options);

/// Estimates a query by instruments, and notes what that assumes. Throws InputError unless the query is a
/// difference of means: an instrument gives a slope and no level.
Measured local_effect(const Sample& whole, const Expression& query, const EstimationPlan& plan, double level,
                      Diagnostics& diagnostics);

}  // namespace docalc
