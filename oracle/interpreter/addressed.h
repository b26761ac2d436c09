#pragma once

#include <cstdint>
#include <map>
#include <span>

#include "passproof/oracle/interpreter/cell.h"

namespace passproof::oracle {

/// The memory that `peek` and `poke` reach by 64-bit address. Every address is valid. It starts as
/// small integers in some places, and as ordinary floats in others.
class AddressedMemory {
public:
  /// By the address of a whole word.
  [[nodiscard]] const std::map<std::uint64_t, Cell>& written() const { return written_; }
  [[nodiscard]] Cell wordAt(std::uint64_t address) const;

  [[nodiscard]] Cell peek(std::uint64_t address, unsigned width) const;
  void poke(std::uint64_t address, unsigned width, Cell value, std::span<const Interval> intervals);

private:
  std::map<std::uint64_t, Cell> written_;
};

} // namespace passproof::oracle
