#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include <docalc/numeric/exact/elimination.hpp>
#include <docalc/numeric/exact/number.hpp>

namespace docalc {

/// A sparse table whose entries are numbers or undefined, as a conditional on an empty cell is. Zero times
/// undefined is zero; all other arithmetic with undefined, and division by zero, is undefined.
///
/// It is a tree that splits on one axis at each level, with one shared branch for all values that are not
/// listed. So the empty cells of a data set cost nothing, whether they stand for zero or for undefined.
/// Copies share their storage.
class Tensor {
 public:
  /// An operation that would make more entries than this throws Undecided. They take about 130 bytes each.
  static constexpr std::size_t most_entries = 16'000'000;

  /// Zero.
  Tensor() = default;
  explicit Tensor(Number constant);
  /// From its cells in any order: a code for each axis, cell after cell. `entry` gives the sum of the listed
  /// cells' entries, which have the same codes, or nothing for undefined. Other cells are zero.
  using Entry = std::function<std::optional<Number>(std::span<const std::uint32_t> cells)>;
  static Tensor of_cells(Axes axes, std::size_t count, std::span<const Code> codes, const Entry& entry);
  /// From all its entries, by their index when the last axis varies fastest.
  static Tensor of_entries(Axes axes, const std::function<std::optional<Number>(std::size_t)>& entry);

  const Axes& axes() const { return axes_; }
  /// The entry where each axis has the given code.
  std::optional<Number> at(const std::function<Code(Axis)>& code) const;
  /// A code for each of the axes at which the entry is defined, or else undefined. The first such in order.
  std::optional<std::vector<Code>> find(bool defined) const;

  friend Tensor operator+(const Tensor& a, const Tensor& b);
  friend Tensor operator*(const Tensor& a, const Tensor& b);
  friend Tensor operator/(const Tensor& a, const Tensor& b);
  /// The product of the factors with these axes summed out, by variable elimination.
  static Tensor contract(std::vector<Tensor> factors, const Axes& summed);

  struct Tree;

 private:
  Tensor(Axes axes, std::shared_ptr<const Tree> root) : axes_(std::move(axes)), root_(std::move(root)) {}

  Axes axes_;
  std::shared_ptr<const Tree> root_;  ///< Null for zero.
};

}  // namespace docalc
