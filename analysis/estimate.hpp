#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <docalc/analysis/derive.hpp>
#include <docalc/analysis/equivalence.hpp>
#include <docalc/analysis/graph/test.hpp>
#include <docalc/analysis/options.hpp>
#include <docalc/analysis/problem.hpp>
#include <docalc/base/error.hpp>
#include <docalc/data/data.hpp>
#include <docalc/numeric/estimate/diagnostics.hpp>
#include <docalc/proofs/answer.hpp>

namespace docalc {

/// One number that a query asks for, or that helps to read it.
struct EstimateRow {
  enum class Role : std::uint8_t { value, part, difference, ratio };

  Role role = Role::value;
  Expression query;                                     ///< With a constant for each value.
  std::vector<std::pair<std::string, std::string>> at;  ///< The values of the query's free symbols.
  double estimate = 0;
  double std_error = 0;
  Interval interval;
  std::optional<double> naive;    ///< What the association would give.
  std::optional<double> freedom;  ///< The degrees of freedom of the interval.
};

/// How strong a hidden common cause of the treatment and the outcome must be to explain the effect away.
struct Sensitivity {
  /// For the estimate, and for the end of its interval that is nearer to no effect.
  struct Needed {
    double estimate = 0;
    double interval = 0;
  };
  /// What a confounder as strong as a covariate could leave of the contrast.
  struct Benchmark {
    Node covariate = 0;
    Strength strength;
    double estimate = 0;
    Interval interval;
  };

  std::string obstacle;  ///< Why there is no robustness value, as a sentence.
  NodeSet causes;        ///< The treatments, or the instrument.
  NodeSet outcomes;
  EstimateRow contrast;  ///< A difference that is 0 where there is no effect.
  double reach = 0;      ///< For `bias_of`.
  std::optional<Needed> robustness_value;
  std::optional<EstimateRow> risk_ratio;
  std::optional<Needed> e_value;
  std::vector<Benchmark> benchmarks;
};

/// What was read for one known distribution.
struct EstimateSource {
  std::string name;
  RowTally rows;
  SamplingDesign design;  ///< Its columns have their names, and no values.
};

struct Estimate {
  Graph graph;  ///< That which its formulas and its nodes are about.
  Expression query;
  std::string name;  ///< If it was asked by name.
  /// Why there is no estimate, if the query is not identified. Then `instruments` are those that could help.
  std::optional<Answer> refusal;
  Expression estimand;  ///< The formula in known terms. For `iv`, the query.
  Method method = Method::dml;
  std::optional<NodeSet> covariates;  ///< If it is estimated by adjustment or by instruments.
  NodeSet instruments;
  std::vector<EstimateRow> rows;
  std::optional<std::size_t> headline;  ///< The row that answers the query, if one does.
  std::optional<Node> dose;             ///< The continuous treatment, if the rows are a curve over it.
  std::vector<EstimateSource> sources;
  /// If the other rows were streamed: how many taught the models. The findings and the sensitivity are of
  /// these.
  std::optional<std::size_t> held_rows;
  std::vector<std::pair<std::string, std::string>> columns;  ///< How each was read.
  NodeSet spared;  ///< The covariates that it does without, because they have gaps.
  Diagnostics findings;
  std::optional<Sensitivity> sensitivity;
};

/// What a whole report has beside its estimates.
struct StudyRecord {
  std::string version;
  /// The name and the value of each option that does not have its default, and of the seed.
  std::vector<std::pair<std::string, std::string>> options;
  std::vector<std::string> files;  ///< The names of all data, as messages have them.
  std::optional<DeriveResult> proof;
  std::string unproved;  ///< Why there is none.
  std::optional<GraphTestResult> test;
  std::string untested;
};

struct EstimateResult {
  Problem problem;
  double level = 0.95;
  std::size_t replicates = 0;
  std::size_t seed = 0;
  std::vector<Estimate> estimates;      ///< One for each query.
  ClassAnswers<EstimateResult> across;  ///< In place of those, if the graph is an equivalence class.
  std::optional<StudyRecord> study;     ///< If a whole report was asked for.

  Outcome outcome() const;
};

/// The data serve the known distribution that names no file of its own. Throws InputError for bad data, and
/// Undecided where they cannot give the effect: no overlap, or perfect separation.
EstimateResult estimate(const Problem& problem, const std::optional<Data>& data,
                        const EstimateOptions& options = {});

}  // namespace docalc
