#include <algorithm>

#include <docalc/data/sources/summaries.hpp>
#include <fmt/format.h>

namespace docalc {
namespace {

constexpr std::size_t most_sums = 50'000'000;

std::string text_of_key(SqlRow key) {
  std::string text;
  for (const SqlCell& cell : key) {
    const auto* const own = std::get_if<std::string_view>(&cell);
    text += own != nullptr ? fmt::format("{}:{}", own->size(), *own)
                           : fmt::format("{}/{};", cell.index(), number_in(cell) + 0.0);
  }
  return text;
}

/// The sums of the deviations from the overall means, and then of their products. Sums of the values
/// themselves would lose the digits of a small spread.
SqlList sums_of(std::size_t measures) {
  SqlList sums;
  for (std::size_t a = 0; a < measures; ++a) sums.push_back(fmt::format("sum(d{})", a));
  for (std::size_t a = 0; a < measures; ++a) {
    for (std::size_t b = 0; b <= a; ++b) sums.push_back(fmt::format("sum(d{} * d{})", a, b));
  }
  return sums;
}

class MomentQuery {
 public:
  MomentQuery(const WantedColumns& wanted, const ColumnRequest& request, std::size_t most_values)
      : wanted_(wanted), sink_(request), is_measure_(wanted.have_many(request, most_values, Look::at_all)) {
    std::vector<SqlColumn> columns;
    std::vector<std::string> names;
    for (std::size_t index = 0; index < is_measure_.size(); ++index) {
      if (!is_measure_[index]) continue;
      found_.measures.push_back(index);
      columns.push_back(wanted.columns[index]);
      names.push_back(wanted.selection.names[index]);
    }
    amounts_ = checked_amounts(wanted.relation, columns, names, request);
    sink_.open(wanted.relation.origin(), wanted.selection);
  }

  GroupMoments run() {
    SqlList inner;
    SqlList sent;
    SqlList keys;
    const auto add_key = [&](const std::string& value, SqlColumn::Type type) {
      keys.push_back(fmt::format("k{}", keys.size()));
      inner.push_back(fmt::format("{} AS {}", value, keys.back()));
      sent.push_back(sql_sent(keys.back(), type));
    };
    for (std::size_t index = 0; index < is_measure_.size(); ++index) {
      if (!is_measure_[index]) add_key(sql_name(wanted_.columns[index]), wanted_.columns[index].type);
    }
    for (std::size_t index = 0; const Amount& amount : amounts_) {
      if (amount.has_gaps)
        add_key(fmt::format("CASE WHEN {} IS NULL THEN 1 END", amount.sql), SqlColumn::Type::whole);
      inner.push_back(fmt::format("{} - {} AS d{}", amount.sql, sql_number(amount.mean), index++));
    }
    sent.emplace_back("count(*)");
    const SqlList sums = sums_of(amounts_.size());
    for (std::size_t first = 0; first == 0 || first < sums.size(); first += Relation::most_aggregates) {
      SqlList asked = sent;
      std::ranges::copy(
          std::span(sums).subspan(first, std::min(Relation::most_aggregates, sums.size() - first)),
          std::back_inserter(asked));
      const std::string sql =
          fmt::format("SELECT {} FROM (SELECT {} FROM {}) AS deviations{}", sql_list(asked), sql_list(inner),
                      wanted_.relation.from(), keys.empty() ? "" : " GROUP BY " + sql_list(keys));
      wanted_.relation.run(sql, [&](SqlRow row) { take(row, keys.size(), first, sums.size()); });
    }
    sink_.close();
    return moments(sums.size());
  }

 private:
  void take(SqlRow row, std::size_t keys, std::size_t first, std::size_t sums) {
    const auto [entry, is_new] = positions_.try_emplace(text_of_key(row.first(keys)), counts_.size());
    const auto rows = static_cast<std::size_t>(number_in(row[keys]));
    if (is_new) {
      if (counts_.size() * sums > most_sums || counts_.size() > DistinctRows::most_rows)
        throw DistinctRows::TooManyValues{};
      std::size_t key = 0;
      sink_.add_row([&](std::size_t index, auto use) {
        return is_measure_[index] ? use(std::nan("")) : use_sql_cell(row[key++], wanted_.columns[index], use);
      });
      counts_.push_back({rows, Rational(rows)});
      sums_.emplace_back();
    }
    std::vector<double>& own = sums_[entry->second];
    if (own.size() != first || counts_[entry->second].rows != rows) refuse_change(wanted_.relation.origin());
    std::ranges::transform(row.subspan(keys + 1), std::back_inserter(own), number_in);
  }

  GroupMoments moments(std::size_t sums) {
    const std::size_t width = amounts_.size();
    Table& table = found_.table = sink_.table();
    table.rows.used = 0;
    std::vector<std::vector<double>> means(width);
    for (std::size_t group = 0; group < counts_.size(); ++group) {
      const std::vector<double> own = std::exchange(sums_[group], {});
      if (own.size() != sums) refuse_change(table.origin);
      table.rows.used += counts_[group].rows;
      const auto rows = static_cast<double>(counts_[group].rows);
      std::vector<double>& scatter = found_.scatters.emplace_back(width * width);
      for (std::size_t a = 0, next = width; a < width; ++a) {
        means[a].push_back(amounts_[a].mean + own[a] / rows);
        for (std::size_t b = 0; b <= a; ++b, ++next) {
          if (std::isnan(own[a] + own[b])) continue;
          if (!std::isfinite(own[next]))
            throw InputError(table.origin.name + " has numbers too large to square");
          scatter[a * width + b] = scatter[b * width + a] = own[next] - own[a] * own[b] / rows;
        }
      }
    }
    for (std::size_t a = 0; a < width; ++a) {
      table.columns[found_.measures[a]].assign(std::move(means[a]));
      table.columns[found_.measures[a]].is_declared_numeric = true;
    }
    table.counts = std::move(counts_);
    return std::move(found_);
  }

  const WantedColumns& wanted_;
  AllRows sink_;
  std::vector<bool> is_measure_;
  std::vector<Amount> amounts_;
  std::unordered_map<std::string, std::size_t> positions_;
  std::vector<Table::Count> counts_;
  std::vector<std::vector<double>> sums_;
  GroupMoments found_;
};

}  // namespace

std::optional<GroupMoments> group_moments(const WantedColumns& wanted, const ColumnRequest& request,
                                          std::size_t most_values) try {
  return MomentQuery(wanted, request, most_values).run();
} catch (const DistinctRows::TooManyValues&) {
  return std::nullopt;
}

}  // namespace docalc
