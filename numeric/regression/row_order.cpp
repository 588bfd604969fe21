#include <algorithm>
#include <bit>
#include <cmath>

#include <boost/sort/spreadsort/integer_sort.hpp>
#include <docalc/numeric/regression/row_order.hpp>
#include <docalc/numeric/regression/sample.hpp>

namespace docalc {
namespace {

struct KeyedRow {
  std::uint64_t key = 0;
  Row row = 0;

  bool operator<(const KeyedRow& other) const { return key < other.key; }
  std::uint64_t operator>>(unsigned bits) const { return key >> bits; }
};

/// An integer that is in the same order.
std::uint64_t key_of(double cell) {
  constexpr std::uint64_t sign = std::uint64_t{1} << 63U;
  if (std::isnan(cell)) return UINT64_MAX;
  const auto bits = std::bit_cast<std::uint64_t>(cell + 0.0);
  return cell < 0 ? ~bits : bits | sign;
}

Rows ascending_rows(const std::vector<std::span<const double>>& columns) {
  std::vector<KeyedRow> keyed(columns.front().size());
  for (Row row = 0; row < keyed.size(); ++row) keyed[row].row = row;
  std::vector<std::span<KeyedRow>> ties{keyed};
  for (const std::span<const double> column : columns) {
    for (std::span<KeyedRow> rows : std::exchange(ties, {})) {
      for (KeyedRow& each : rows) each.key = key_of(column[each.row]);
      boost::sort::spreadsort::integer_sort(rows.begin(), rows.end());
      while (!rows.empty()) {
        const auto differs = [&](const KeyedRow& each) { return each.key != rows.front().key; };
        const auto equal = static_cast<std::size_t>(std::ranges::find_if(rows, differs) - rows.begin());
        if (equal > 1) ties.push_back(rows.first(equal));
        rows = rows.subspan(equal);
      }
    }
  }
  Rows order(keyed.size());
  std::ranges::transform(keyed, order.begin(), &KeyedRow::row);
  return order;
}

}  // namespace

Table in_order(Table table) {
  std::vector<std::span<const double>> columns;
  for (const Column& column : table.columns) columns.push_back(column.values);
  if (!table.weight.values.empty()) columns.push_back(table.weight.values);
  if (!columns.empty()) table.keep(ascending_rows(columns));
  return table;
}

}  // namespace docalc
