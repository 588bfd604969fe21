#pragma once

#include <map>
#include <optional>
#include <vector>

#include <docalc/numeric/estimate/diagnostics.hpp>
#include <docalc/numeric/regression/sample.hpp>

namespace docalc {

/// By the graph, whether some variables are recorded depends only on those given, in the rows that have
/// `among`.
struct GapModel {
  NodeSet variables;
  NodeSet given;
  NodeSet among;
};

/// What a query makes of the variables.
struct Roles {
  NodeSet needed;  ///< By its formulas. A sample's other variables can only help to explain gaps.
  NodeSet outcomes;
  NodeSet treatments;
  NodeSet covariates;  ///< If it is estimated by adjustment.
  Events held;         ///< The actions that are the same constants wherever the formulas have them.
  std::vector<GapModel> gaps;
};

/// The blanks that the course of a study explains, and for which no value is wanted: those of a unit that has
/// left the treatment asked about, of one whose outcome is settled, and of a file that lacks the variable.
class Course {
 public:
  /// The rows in which a held variable has another value lack later variables.
  struct Censor {
    Event stay;
    NodeSet hides;
  };

  /// It explains nothing.
  Course() = default;
  Course(const Graph& graph, const Sample& sample, const Roles& roles);
  /// The same censors, in a block of the same data.
  Course(const Course& taught, const Sample& block);

  const std::vector<Censor>& censors() const { return censors_; }
  bool has_endings() const { return !endings_.empty(); }
  bool excuses(Node variable, Row row) const;
  /// Whether one of these variables has settled the row's outcome, as a death does.
  bool has_ended(Row row, const NodeSet& history) const {
    return !endings_.empty() && endings_[row] && history.contains(*endings_[row]);
  }
  const std::vector<std::string>& assumptions() const { return assumptions_; }

 private:
  void find_censors(const Graph& graph, const Sample& sample, const Roles& roles);
  void find_endings(const Graph& graph, const Sample& sample, const Roles& roles);
  void excuse(const Sample& sample, const NodeSet& variables, const Rows& rows);

  std::vector<Censor> censors_;
  std::vector<std::optional<Node>> endings_;  ///< By row.
  std::map<Node, std::vector<bool>> excused_;
  std::vector<std::string> assumptions_;
};

/// Throws Undecided if one of the rows lacks one of the variables, although the course explains its blank.
void require_recorded(const Sample& sample, const NodeSet& variables, const Rows& rows);

}  // namespace docalc
