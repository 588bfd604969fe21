#include <algorithm>
#include <ranges>
#include <utility>

#include <docalc/base/hash.hpp>
#include <docalc/data/sampled_rows.hpp>

namespace docalc {
namespace {

constexpr std::size_t rows_of_a_block = 65'536;
constexpr std::size_t match_flags = std::size_t{1} << 22U;

}  // namespace

void SampledRows::take(Batch& batch, std::size_t /*expected_rows*/) {
  use_ == nullptr ? draw(batch) : pass_on(batch);
}

void SampledRows::note(std::size_t column, std::span<const double> cells) {
  // Past this many numbers, a column that is not said to hold categories has none.
  const Column& known = all_.readers[column].known();
  const std::size_t most = known.is_declared_categorical ? SIZE_MAX : known.value_labels.size() + 1000;
  std::unordered_set<std::uint64_t>& seen = seen_[column];
  for (const double cell : cells) {
    const auto bits = std::bit_cast<std::uint64_t>(cell);
    if ((seen.size() < most || is_label(cell)) && !seen.contains(bits)) seen.insert(bits);
  }
}

void SampledRows::keep(const Batch& batch, std::size_t row) {
  for (std::size_t column = 0; column < batch.cells.size(); ++column)
    all_.cells[column].push_back(batch.cells[column][row]);
  lines_.push_back(batch.lines[row]);
}

void SampledRows::draw(const Batch& batch) {
  for (std::size_t column = 0; column < batch.cells.size(); ++column) note(column, batch.cells[column]);
  for (std::size_t row = 0; row < batch.lines.size(); ++row) {
    const std::uint64_t rank = mix(mix(mix(mix(0, plan_.seed), rows_ + row), 0), 0);
    if (rank > highest_rank_) continue;
    ranks_.push_back(rank);
    keep(batch, row);
  }
  const std::size_t most_kept = highest_rank_ == UINT64_MAX ? plan_.all_up_to : 2 * plan_.size;
  if (population_ == 0 && ranks_.size() > most_kept) thin();
}

void SampledRows::thin() {
  if (ranks_.size() <= plan_.size) return;
  std::vector<std::uint64_t> ordered = ranks_;
  const auto last = ordered.begin() + static_cast<std::ptrdiff_t>(plan_.size - 1);
  std::ranges::nth_element(ordered, last);
  highest_rank_ = *last;
  std::vector<std::uint32_t> kept;
  const Lines lines = std::exchange(lines_, {});
  for (std::uint32_t row = 0; row < ranks_.size(); ++row) {
    if (ranks_[row] > highest_rank_) continue;
    kept.push_back(row);
    lines_.push_back(lines[row]);
  }
  ranks_ = gathered(ranks_, kept);
  for (std::vector<double>& cells : all_.cells) cells = gathered(cells, kept);
}

Table SampledRows::sample() {
  if (highest_rank_ != UINT64_MAX) thin();
  population_ = std::max(population_, rows_);
  if (std::exchange(ranks_, {}).size() == population_) return kept_rows(coders_for(all_.cells));
  drawn_.cells = all_.cells;
  std::vector<std::vector<double>> cells = all_.cells;
  for (const auto& [column, seen] : std::exchange(seen_, {})) {
    for (const std::uint64_t bits : seen) cells[column].push_back(std::bit_cast<double>(bits));
  }
  coders_ = coders_for(cells);
  return kept_rows(coders_);
}

void SampledRows::stream_rest(const std::function<void()>& read_again,
                              const std::function<void(Table)>& use) {
  may_match_.assign(match_flags, false);
  unmatched_.clear();
  Batch::Bits bits;
  for (std::size_t row = 0; row < drawn_.cells.front().size(); ++row) {
    drawn_.copy_bits(row, bits);
    ++unmatched_[bits];
    may_match_[Batch::Hash()(bits) % match_flags] = true;
  }
  use_ = &use;
  read_again();
  if (rows_ != population_ || !unmatched_.empty()) refuse_change(all_.origin);
  hand_over();
}

void SampledRows::pass_on(const Batch& batch) {
  Batch::Bits bits;
  for (std::size_t row = 0; row < batch.lines.size(); ++row) {
    batch.copy_bits(row, bits);
    const auto same =
        may_match_[Batch::Hash()(bits) % match_flags] ? unmatched_.find(bits) : unmatched_.end();
    if (same == unmatched_.end()) {
      keep(batch, row);
    } else if (--same->second == 0) {
      unmatched_.erase(same);
    }
  }
  if (all_.cells.front().size() >= rows_of_a_block) hand_over();
}

void SampledRows::hand_over() {
  if (all_.cells.front().empty()) return;
  for (std::size_t column = 0; column < coders_.size(); ++column) {
    if (std::ranges::all_of(all_.cells[column], [&](double cell) { return coders_[column].knows(cell); }))
      continue;
    all_.readers[column].coder_for({});  // It says why, if the cell is no value at all.
    refuse_change(all_.origin);
  }
  (*use_)(kept_rows(coders_));
}

}  // namespace docalc
