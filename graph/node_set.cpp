#include <docalc/base/hash.hpp>
#include <docalc/graph/node_set.hpp>

namespace docalc {

NodeSet NodeSet::first(std::size_t count) {
  NodeSet set;
  set.words_.assign(count / word_bits, ~Word{0});
  if (count % word_bits != 0) set.words_.push_back((Word{1} << (count % word_bits)) - 1);
  return set;
}

void NodeSet::erase(Node node) {
  if (!contains(node)) return;
  words_[node / word_bits] &= ~bit(node);
  trim();
}

std::size_t NodeSet::size() const {
  std::size_t count = 0;
  for (const Word word : words_) count += static_cast<std::size_t>(std::popcount(word));
  return count;
}

bool NodeSet::intersects(const NodeSet& other) const {
  const std::size_t shared = std::min(words_.size(), other.words_.size());
  for (std::size_t i = 0; i < shared; ++i) {
    if ((words_[i] & other.words_[i]) != 0) return true;
  }
  return false;
}

bool NodeSet::is_subset_of(const NodeSet& other) const {
  if (words_.size() > other.words_.size()) return false;
  for (std::size_t i = 0; i < words_.size(); ++i) {
    if ((words_[i] & ~other.words_[i]) != 0) return false;
  }
  return true;
}

std::size_t NodeSet::hash() const {
  std::size_t seed = 0;
  for (const Word word : words_) seed = mix(seed, word);
  return seed;
}

NodeSet& NodeSet::operator|=(const NodeSet& other) {
  if (words_.size() < other.words_.size()) grow(other.words_.size());
  for (std::size_t i = 0; i < other.words_.size(); ++i) words_[i] |= other.words_[i];
  return *this;
}

NodeSet& NodeSet::operator&=(const NodeSet& other) {
  if (words_.size() > other.words_.size()) words_.resize(other.words_.size());
  for (std::size_t i = 0; i < words_.size(); ++i) words_[i] &= other.words_[i];
  trim();
  return *this;
}

NodeSet& NodeSet::operator-=(const NodeSet& other) {
  const std::size_t shared = std::min(words_.size(), other.words_.size());
  for (std::size_t i = 0; i < shared; ++i) words_[i] &= ~other.words_[i];
  trim();
  return *this;
}

void NodeSet::grow(std::size_t words) { words_.resize(words, 0); }

void NodeSet::trim() {
  while (!words_.empty() && words_.back() == 0) words_.pop_back();
}

}  // namespace docalc
