#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <docalc/api/data.hpp>
#include <docalc/api/problem.hpp>

namespace docalc {

struct CountOptions {
  /// For the known distributions that name no file, in their order.
  std::vector<Data> data;
  /// The column that says how often each row counts. "1" says that each counts once.
  std::optional<std::string> weight;
  std::vector<std::string> categorical;  ///< For the files that `known ... from` names.
};

/// What was read for one known distribution.
struct DataUse {
  std::string name;
  RowTally rows;
  std::optional<Rational> total_weight;  ///< If rows have weights.
};

/// The data of a problem's known distributions, read as they are needed.
class KnownData {
 public:
  /// Throws InputError if it is given more data than there are distributions without a file.
  KnownData(const Problem& problem, const CountOptions& options);

  /// Whether a job should work on data rather than on the problem's model.
  static bool is_wanted(const Problem& problem, const CountOptions& options);

  bool has(std::size_t source) const { return data_[source].has_value(); }
  /// The counts of some variables of that known distribution. If the data have a column for an indicator,
  /// only the rows of that distribution's population or sample count. Throws InputError.
  std::shared_ptr<const Counts> counts(std::size_t source, const NodeSet& variables);
  DataUse use_of(const Counts& counts) const;

 private:
  void refuse_table_of_counts(const Data& data) const;

  const Problem& problem_;
  std::optional<std::string> weight_;
  bool weight_stated_;
  std::vector<std::optional<Data>> data_;
  std::map<std::size_t, std::pair<NodeSet, std::shared_ptr<const Counts>>> last_read_;
};

}  // namespace docalc
