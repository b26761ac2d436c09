#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "passproof/ir/inst.h"
#include "passproof/oracle/interpreter/cell.h"

namespace passproof::oracle {

/// The memory that `peek` and `poke` reach by 64-bit address. It starts as small integers in some
/// places, as ordinary floats in others, and as aligned addresses in the rest.
class AddressedMemory {
public:
  /// By the address of a whole word.
  [[nodiscard]] const std::map<std::uint64_t, Cell>& written() const { return written_; }
  [[nodiscard]] Cell wordAt(std::uint64_t address) const;

  [[nodiscard]] Cell peek(std::uint64_t address, unsigned width) const;
  void poke(std::uint64_t address, unsigned width, Cell value, std::span<const Interval> intervals);

  /// By the address of a whole word, the first instruction that accessed it.
  [[nodiscard]] const std::map<std::uint64_t, const ir::Inst*>& touched() const { return touched_; }
  void touch(std::uint64_t word, const ir::Inst* place) { touched_.emplace(word, place); }
  /// Whether a word lies among those that were accessed, so that any buffer for them holds it too.
  [[nodiscard]] bool mustHold(std::uint64_t word) const;

  /// Each variant has other first contents. With any words in `fill`, it is those over and over.
  void choose(std::uint32_t variant, std::span<const std::uint32_t> fill) {
    variant_ = variant;
    fill_.assign(fill.begin(), fill.end());
  }

private:
  std::uint32_t variant_ = 0;
  std::vector<std::uint32_t> fill_;
  std::map<std::uint64_t, Cell> written_;
  std::map<std::uint64_t, const ir::Inst*> touched_;
};

} // namespace passproof::oracle
