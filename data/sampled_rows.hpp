#pragma once

#include <array>
#include <functional>
#include <unordered_set>

#include <docalc/data/row_sink.hpp>

namespace docalc {

/// Keeps a random sample of the rows. When the data are read again, it hands on the others.
class SampledRows final : public RowSink {
 public:
  struct Plan {
    std::size_t all_up_to;  ///< Of no more rows than this, it keeps all.
    std::size_t size;
    std::uint64_t seed;
  };

  SampledRows(ColumnRequest request, const Plan& plan) : RowSink(std::move(request)), plan_(plan) {}

  const Plan& plan() const { return plan_; }
  /// The source gives only a sample, which it draws itself from so many rows.
  void is_drawn_from(std::size_t rows) { population_ = rows; }
  /// Such a source tells of each category that the sample may lack.
  template <class Raw>
  void note_category(std::size_t column, Raw raw) {
    note(column, std::array{all_.readers[column].read(raw, 1)});
  }

  Table sample();
  /// The number of all rows, once the sample is taken.
  std::size_t population() const { return population_; }
  /// `read_again` must give this sink all rows. Those that the sample lacks go to `use`, a block at a time.
  void stream_rest(const std::function<void()>& read_again, const std::function<void(Table)>& use);

 private:
  void take(Batch& batch, std::size_t expected_rows) override;
  void draw(const Batch& batch);
  void pass_on(const Batch& batch);
  void note(std::size_t column, std::span<const double> cells);
  void keep(const Batch& batch, std::size_t row);
  void thin();
  void hand_over();

  Plan plan_;
  std::size_t population_ = 0;
  /// Each row gets a random rank, and those of the lowest are the sample.
  std::vector<std::uint64_t> ranks_;
  std::uint64_t highest_rank_ = UINT64_MAX;
  std::map<std::size_t, std::unordered_set<std::uint64_t>> seen_;  ///< The cells that may be levels.
  std::vector<ColumnCoder> coders_;

  Batch drawn_;  ///< The sample's cells, before they were coded.
  /// Equal rows cannot be told apart, so the rest is all rows less as many of each as the sample has.
  std::unordered_map<Batch::Bits, std::size_t, Batch::Hash> unmatched_;
  std::vector<bool> may_match_;  ///< By the hash of a row. It spares most rows the search.
  const std::function<void(Table)>* use_ = nullptr;
};

}  // namespace docalc
