#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "passproof/oracle/prover/terms/term.h"

namespace passproof::oracle::prover {

/// A map from nodes to terms. It is the prover's innermost loop, hence open addressing.
class NodeTable {
public:
  /// `kNoTerm` if there is no entry.
  [[nodiscard]] Term find(const Node& key) const { return entries_[slotOf(key)].value; }

  void set(const Node& key, Term value) {
    Entry& entry = entries_[slotOf(key)];
    if (entry.value == kNoTerm) ++size_;
    entry = {.key = key, .value = value};
    if (size_ * 2 > entries_.size()) grow();
  }

  [[nodiscard]] std::size_t size() const { return size_; }

private:
  struct Entry {
    Node key;
    Term value = kNoTerm;
  };

  [[nodiscard]] std::size_t slotOf(const Node& key) const {
    const std::uint64_t head = std::uint64_t{static_cast<unsigned>(key.kind)} << 8U | key.width;
    const std::uint64_t hash = mix(mix(mix(0, head << 32U | key.operands[0]), key.payload),
                                   std::uint64_t{key.operands[1]} << 32U | key.operands[2]);
    const std::size_t mask = entries_.size() - 1;
    std::size_t slot = hash & mask;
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
