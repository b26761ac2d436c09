#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "passproof/oracle/prover/terms/term.h"

namespace passproof::oracle::prover {

constexpr std::uint64_t hashOf(const std::array<Term, 3>& operands, std::uint64_t seed = 0) {
  return mix(mix(seed, operands[0]), std::uint64_t{operands[1]} << 32U | operands[2]);
}

constexpr std::uint64_t hashOf(const Node& node) {
  const std::uint64_t head = std::uint64_t{static_cast<unsigned>(node.kind)} << 8U | node.width;
  return hashOf(node.operands, mix(head << 48U, node.payload));
}

/// A map to terms from nodes, or from their operands alone. It is the prover's innermost loop and
/// most of its memory, hence open addressing.
template <typename Key> class NodeTable {
public:
  /// `kNoTerm` if there is no entry.
  [[nodiscard]] Term find(const Key& key) const { return entries_[slotOf(key)].value; }

  void set(const Key& key, Term value) {
    Entry& entry = entries_[slotOf(key)];
    if (entry.value == kNoTerm) ++size_;
    entry = {.key = key, .value = value};
    if (size_ * 2 > entries_.size()) grow();
  }

private:
  struct Entry {
    Key key{};
    Term value = kNoTerm;
  };

  [[nodiscard]] std::size_t slotOf(const Key& key) const {
    const std::size_t mask = entries_.size() - 1;
    std::size_t slot = hashOf(key) & mask;
    while (entries_[slot].value != kNoTerm && entries_[slot].key != key) slot = (slot + 1) & mask;
    return slot;
  }

  void grow() {
    const std::vector<Entry> old = std::exchange(entries_, std::vector<Entry>(entries_.size() * 2));
    for (const Entry& entry : old) {
      if (entry.value != kNoTerm) entries_[slotOf(entry.key)] = entry;
    }
  }

  std::vector<Entry> entries_ = std::vector<Entry>(64);
  std::size_t size_ = 0;
};

} // namespace passproof::oracle::prover
