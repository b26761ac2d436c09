#include "passproof/oracle/interpreter/addressed.h"

#include <array>

#include "passproof/ir/outside/operation.h"
#include "passproof/oracle/interpreter/observation.h"

namespace passproof::oracle {
namespace {

/// A scalar that is not aligned may touch this many words.
using WordsUnderScalar = std::array<Cell, 3>;

WordsUnderScalar wordsAround(const AddressedMemory& memory, std::uint64_t address) {
  const std::uint64_t first = address - address % 4;
  return {memory.wordAt(first), memory.wordAt(first + 4), memory.wordAt(first + 8)};
}

} // namespace

Cell AddressedMemory::wordAt(std::uint64_t address) const {
  if (const auto found = written_.find(address); found != written_.end()) return found->second;
  if (!fill_.empty()) return {fill_[address / 4 % fill_.size()]};
  const std::uint64_t salt = std::uint64_t{variant_} << 40U;
  const std::uint64_t hash = Choice::scramble(address + salt + 1);
  std::uint64_t kind = Choice::scramble((address >> 16U) + salt) % (variant_ == 0 ? 3 : 5);
  // Structs of floats, with an integer here and there.
  if (kind >= 3) kind = (hash >> 32U) % (kind == 3 ? 3 : 10) == 0 ? 0 : 1;
  switch (kind) {
  case 0: return {hash % (variant_ == 0 ? 4 : 8)};
  case 1: return {ir::floatToBits(0.25 * static_cast<double>(1 + hash % 16), 32)};
  default: return {16 * (1 + hash % 4)};
  }
}

bool AddressedMemory::mustHold(std::uint64_t word) const {
  // Accesses that are nearer to each other than this are taken to be in one buffer.
  constexpr std::uint64_t kWidestGap = 1U << 24U;
  const auto above = touched_.lower_bound(word);
  if (above == touched_.end()) return false;
  // A buffer that is bound holds all from its start.
  constexpr std::uint64_t kSpan = ir::outside::kAddressedBufferBytes;
  if (word >> 63U != 0 && above->first / kSpan == word / kSpan) return true;
  return above->first == word ||
         (above != touched_.begin() && above->first - std::prev(above)->first < kWidestGap);
}

Cell AddressedMemory::peek(std::uint64_t address, unsigned width) const {
  return fetchScalar(wordsAround(*this, address).data(), address % 4, width);
}

void AddressedMemory::poke(std::uint64_t address, unsigned width, Cell value,
                           std::span<const Interval> intervals) {
  WordsUnderScalar words = wordsAround(*this, address);
  const std::uint64_t skipped = address % 4;
  depositScalar(words.data(), skipped, width, value, intervals);
  for (std::uint64_t index = 0; 4 * index < skipped + bytesOfScalar(width); ++index) {
    written_[address - skipped + 4 * index] = words.at(index);
  }
}

} // namespace passproof::oracle
