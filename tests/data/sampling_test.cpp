#include <algorithm>
#include <cmath>
#include <random>

#include <docalc/data/address.hpp>
#include <docalc/data/data.hpp>
#include <doctest/doctest.h>

namespace docalc {
namespace {

std::vector<std::string> lines_of(const Table& table) {
  std::vector<std::string> lines(table.size());
  for (const Column& column : table.columns) {
    for (std::size_t row = 0; row < lines.size(); ++row)
      lines[row] += std::isnan(column.values[row]) ? "," : column.text(column.values[row]) + ",";
  }
  return lines;
}

struct Arrays {
  std::vector<double> amounts;
  std::vector<std::int32_t> codes;

  explicit Arrays(std::size_t rows) {
    std::mt19937 draw(1);
    for (std::size_t row = 0; row < rows; ++row) {
      amounts.push_back(draw() % 2 == 0 ? 0 : static_cast<double>(draw() % 50));
      codes.push_back(static_cast<std::int32_t>(draw() % 3) - 1);
    }
    codes[rows / 2] = 2;
  }
  Data data() const {
    Frame frame;
    frame.columns.push_back({"x", std::span<const double>(amounts)});
    frame.columns.push_back({"g", std::span<const std::int32_t>(codes), {"b", "c", "a"}});
    return Data(frame);
  }
};

TEST_CASE("a sample and its rest are all the rows, under one coding") {
  const Arrays arrays(3000);
  std::vector<std::string> all = lines_of(arrays.data().rows());
  std::ranges::sort(all);
  CHECK_FALSE(arrays.data().sample({}, 3000, 100, 1).rest);
  for (const std::uint64_t seed : {1, 2, 3}) {
    const RowSample sample = arrays.data().sample({}, 1000, 100, seed);
    CHECK(sample.table.size() == 100);
    CHECK(sample.rows == 3000);
    CHECK(sample.table.columns[1].levels == std::vector<std::string>{"a", "b", "c"});
    std::vector<std::string> found = lines_of(sample.table);
    sample.rest([&](const Table& block) { std::ranges::copy(lines_of(block), std::back_inserter(found)); });
    std::ranges::sort(found);
    CHECK(found == all);
  }
}

TEST_CASE("the rest is watched for changes, and for codes that the sample lacks") {
  Arrays arrays(3000);
  const auto ignore = [](const Table& /*block*/) {};
  const RowSample sample = arrays.data().sample({}, 1000, 100, 1);
  std::ranges::fill(arrays.amounts, 1);
  CHECK_THROWS_WITH(sample.rest(ignore), doctest::Contains("changed while it was read"));

  Arrays coded(3000);
  coded.amounts[7] = -999;
  const RowSample other = coded.data().sample({}, 1000, 100, 1);
  CHECK_THROWS_WITH(other.rest(ignore), doctest::Contains("row 8, column x: -999 stands apart"));
}

TEST_CASE("a query file reaches only the server that is allowed") {
  const std::vector<std::string> allowed = {"postgresql://ann:pw@db/main?sslmode=disable"};
  CHECK(located("postgresql://ann@db/main#t", "folder", allowed) == allowed.front() + "#t");
  for (const char* const other : {"postgresql://ann@db/main?host=elsewhere", "postgresql://ann@db/main2",
                                  "postgresql://ann@db@elsewhere/main", "TRINO://ann@db/main"})
    CHECK_THROWS_AS(located(other, "", allowed), InputError);
  CHECK(located("duckdb:a.db#t", "folder", {}) == "duckdb:folder/a.db#t");
  CHECK_FALSE(DataAddress::of(located("/elsewhere/main", "postgresql://", {}).string()));
  CHECK_FALSE(DataAddress::of(located("elsewhere/main", "postgresql://", {}).string()));
}

}  // namespace
}  // namespace docalc
