#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include <docalc/numeric/data/counts.hpp>
#include <docalc/numeric/data/table.hpp>

namespace docalc {

/// A job's data: a CSV file, or columns in memory. It can be read any number of times, even from a pipe.
/// Failures are InputErrors that name the row and the column.
class Data {
 public:
  /// "-" is standard input. The `categorical` columns hold labels, whatever their cells look like: names, or
  /// lists of them with commas.
  explicit Data(std::filesystem::path path, const std::vector<std::string>& categorical = {});
  explicit Data(Frame frame, const std::vector<std::string>& categorical = {});

  /// The names of all columns, from the header alone.
  std::vector<std::string> names() const;
  /// The complete rows of the columns. An empty request gives all columns.
  Table table(const ColumnRequest& request = {}) const;
  /// The distinct rows of the columns with their exact weights, in one pass that keeps nothing else.
  Counts counts(const ColumnRequest& request = {}) const;

 private:
  struct Csv;
  DataInput open() const;
  ColumnRequest completed(ColumnRequest request) const;

  std::variant<std::shared_ptr<Csv>, Frame> source_;
  std::vector<std::string> categorical_;
};

}  // namespace docalc
