#include "passproof/oracle/interpreter/cell.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "passproof/oracle/statics/type.h"

namespace passproof::oracle {
namespace {

/// Calls `visit(word, firstBitInWord, firstBitInScalar, bitCount)` for each word under a scalar.
template <typename Visit> void forEachPiece(std::uint64_t byteOffset, unsigned width, Visit visit) {
  for (unsigned done = 0; done < width;) {
    const std::uint64_t bit = byteOffset * 8 + done;
    const auto shift = static_cast<unsigned>(bit % 32);
    const unsigned count = std::min(32 - shift, width - done);
    visit(bit / 32, shift, done, count);
    done += count;
  }
}

Cell truthOf(Cell word) {
  const std::uint64_t bits = word.bits != 0 ? 1 : 0;
  if (word.isLoose()) return Cell::unknown(bits);
  return word.undefinedBits(32) == 0 ? Cell{bits} : Cell::undefined(bits);
}

std::uint64_t settledBitsOf(Cell value, unsigned width, std::span<const Interval> intervals) {
  if (!value.hasInterval()) return value.isLoose() ? 0 : ~value.undefinedBits(width);
  const Interval range = intervals[value.interval()];
  if (range.contains(0)) return range.isPoint() ? ~ir::signBit(width) : 0;
  const std::uint64_t differing =
      ir::floatToBits(range.low, width) ^ ir::floatToBits(range.high, width);
  return ~ir::lowMask(static_cast<unsigned>(std::bit_width(differing)));
}

} // namespace

Cell fetchScalar(const Cell* words, std::uint64_t byteOffset, unsigned width) {
  if (width == 1) return truthOf(fetchScalar(words, byteOffset, 32));
  if (width == 32 && byteOffset % 4 == 0) return words[byteOffset / 4];
  std::uint64_t bits = 0;
  std::uint64_t undefined = 0;
  bool isLoose = false;
  forEachPiece(
      byteOffset, width, [&](std::uint64_t word, unsigned shift, unsigned done, unsigned count) {
        bits |= (words[word].bits >> shift & ir::lowMask(count)) << done;
        undefined |= (words[word].undefinedBits(32) >> shift & ir::lowMask(count)) << done;
        const std::uint64_t open = ~words[word].settledBits() >> shift & ir::lowMask(count);
        isLoose = isLoose || (words[word].isLoose() && open != 0);
      });
  if (isLoose) return Cell::unknown(bits);
  // This is what storing such a NaN leaves in words.
  const bool isAnyNan =
      width >= 16 && undefined == nanFreedom(width) && std::isnan(ir::floatFromBits(bits, width));
  return isAnyNan ? Cell::anyNan(bits) : Cell::masked(bits, undefined);
}

void depositScalar(Cell* words, std::uint64_t byteOffset, unsigned width, Cell value,
                   std::span<const Interval> intervals) {
  if (width == 1) {
    width = 32;
    if (value.doubt != 0 && !value.isLoose()) value = Cell::undefined(value.bits);
  }
  if (width == 32 && byteOffset % 4 == 0) {
    words[byteOffset / 4] = value;
    return;
  }
  const std::uint64_t undefined = value.undefinedBits(width);
  const std::uint64_t settled = settledBitsOf(value, width, intervals);
  forEachPiece(
      byteOffset, width, [&](std::uint64_t index, unsigned shift, unsigned done, unsigned count) {
        Cell& word = words[index];
        const std::uint64_t field = ir::lowMask(count) << shift;
        const auto merge = [&](std::uint64_t old, std::uint64_t fresh) {
          return (old & ~field) | (fresh >> done << shift & field);
        };
        const std::uint64_t bits = merge(word.bits, value.bits);
        const bool isLoose = value.isLoose() || (count < 32 && word.isLoose());
        word = isLoose ? Cell::unknown(
                             bits, static_cast<std::uint32_t>(merge(word.settledBits(), settled)))
                       : Cell::masked(bits, merge(word.undefinedBits(32), undefined));
      });
}

void appendScalar(std::vector<Cell>& words, unsigned width, Cell value,
                  std::span<const Interval> intervals) {
  const std::size_t at = words.size();
  words.resize(at + (width == 64 ? 2 : 1));
  depositScalar(&words[at], 0, width, value, intervals);
}

void appendValue(std::vector<Cell>& words, const Type& type, const Cell* leaves,
                 std::span<const Interval> intervals) {
  if (type.isScalar()) appendScalar(words, type.width, *leaves, intervals);
  for (std::uint32_t index = 0; index < type.count; ++index) {
    appendValue(words, type.member(index), leaves + type.firstLeafOf(index), intervals);
  }
}

} // namespace passproof::oracle
