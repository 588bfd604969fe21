#pragma once

#include <docalc/data/sources/relation.hpp>

/// Having an engine sum up its rows, so that they need not leave it.
namespace docalc {

/// The columns of a relation that a request asks for.
struct WantedColumns {
  Relation& relation;
  Selection selection;
  std::vector<SqlColumn> columns;

  WantedColumns(Relation& from, Selection chosen);
  /// Whether each is not said to hold categories, and has more than so many numbers that are not missing.
  std::vector<bool> have_many(const ColumnRequest& request, std::size_t most, Look look) const;
};

void count_rows(const WantedColumns& wanted, DistinctRows& sink);
/// Nothing if they would be larger than the limit on counts.
std::optional<GroupMoments> group_moments(const WantedColumns& wanted, const ColumnRequest& request,
                                          std::size_t most_values);

/// Of a column of many numbers.
struct Amount {
  std::string sql;
  double mean = 0;
  bool has_gaps = false;
};

/// Throws InputError for all that a reader of every value would refuse in these columns.
std::vector<Amount> checked_amounts(Relation& relation, std::span<const SqlColumn> columns,
                                    std::span<const std::string> names, const ColumnRequest& request);

}  // namespace docalc
