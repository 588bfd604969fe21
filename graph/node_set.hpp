#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <vector>

#include <boost/container/small_vector.hpp>

namespace docalc {

/// A variable of a graph. Nodes are numbered from 0 in the natural order of their names.
using Node = std::uint32_t;

/// A set of nodes of any size, as a bit vector. It iterates in ascending order.
///
/// A set takes memory up to its largest member, so an algorithm that must stay linear on large graphs
/// keeps one small list per node, not one NodeSet.
class NodeSet {
  using Word = std::uint64_t;
  static constexpr Node word_bits = 64;

 public:
  class Iterator {
   public:
    using iterator_category = std::forward_iterator_tag;
    using value_type = Node;
    using difference_type = std::ptrdiff_t;
    using pointer = const Node*;
    using reference = Node;

    Iterator() = default;
    Iterator(const Word* word, const Word* end) : word_(word), end_(end), rest_(word == end ? 0 : *word) {
      settle();
    }
    Node operator*() const { return base_ + static_cast<Node>(std::countr_zero(rest_)); }
    Iterator& operator++() {
      rest_ &= rest_ - 1;
      settle();
      return *this;
    }
    Iterator operator++(int) {
      const Iterator old = *this;
      ++*this;
      return old;
    }
    bool operator==(const Iterator& other) const { return word_ == other.word_ && rest_ == other.rest_; }

   private:
    void settle() {
      while (rest_ == 0 && word_ != end_ && ++word_ != end_) {
        rest_ = *word_;
        base_ += word_bits;
      }
    }
    const Word* word_ = nullptr;
    const Word* end_ = nullptr;
    Word rest_ = 0;
    Node base_ = 0;
  };

  NodeSet() = default;
  NodeSet(std::initializer_list<Node> nodes) : NodeSet(of(nodes)) {}

  template <class Range>
  static NodeSet of(const Range& nodes) {
    NodeSet set;
    for (const Node node : nodes) set.insert(node);
    return set;
  }
  /// The nodes 0 to count - 1.
  static NodeSet first(std::size_t count);

  bool contains(Node node) const {
    return node / word_bits < words_.size() && (words_[node / word_bits] & bit(node)) != 0;
  }
  /// True if the node was not in the set before.
  bool insert(Node node) {
    if (node / word_bits >= words_.size()) grow(node / word_bits + 1);
    Word& word = words_[node / word_bits];
    const bool added = (word & bit(node)) == 0;
    word |= bit(node);
    return added;
  }
  void erase(Node node);

  bool empty() const { return words_.empty(); }
  std::size_t size() const;
  /// The least node of a set that is not empty.
  Node front() const { return *begin(); }
  Iterator begin() const { return {words_.data(), words_.data() + words_.size()}; }
  Iterator end() const { return {words_.data() + words_.size(), words_.data() + words_.size()}; }
  std::vector<Node> to_vector() const { return {begin(), end()}; }

  bool intersects(const NodeSet& other) const;
  bool is_subset_of(const NodeSet& other) const;
  std::size_t hash() const;

  NodeSet& operator|=(const NodeSet& other);
  NodeSet& operator&=(const NodeSet& other);
  NodeSet& operator-=(const NodeSet& other);
  friend NodeSet operator|(NodeSet a, const NodeSet& b) { return std::move(a |= b); }
  friend NodeSet operator&(NodeSet a, const NodeSet& b) { return std::move(a &= b); }
  friend NodeSet operator-(NodeSet a, const NodeSet& b) { return std::move(a -= b); }
  friend bool operator==(const NodeSet& a, const NodeSet& b) {
    return std::ranges::equal(a.words_, b.words_);
  }
  /// Orders sets as their sorted lists of nodes.
  friend std::strong_ordering operator<=>(const NodeSet& a, const NodeSet& b) {
    return std::lexicographical_compare_three_way(a.begin(), a.end(), b.begin(), b.end());
  }

 private:
  static Word bit(Node node) { return Word{1} << (node % word_bits); }
  void grow(std::size_t words);
  void trim();

  boost::container::small_vector<Word, 2> words_;  ///< The last word is never zero.
};

}  // namespace docalc

template <>
struct std::hash<docalc::NodeSet> {
  std::size_t operator()(const docalc::NodeSet& set) const { return set.hash(); }
};
