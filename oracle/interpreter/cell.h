#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "passproof/ir/scalar.h"
#include "passproof/oracle/interpreter/interval.h"

namespace passproof::oracle {

struct Type;

constexpr unsigned fractionBitsOf(unsigned floatWidth) {
  return floatWidth == 16 ? 10 : floatWidth == 32 ? 23 : 52;
}

/// The sign and payload of a float.
constexpr std::uint64_t nanFreedom(unsigned floatWidth) {
  return ir::signBit(floatWidth) | ir::lowMask(fractionBitsOf(floatWidth));
}

/// One leaf of a value, or one word of a buffer. `bits` is always a value that the leaf can really
/// have; `doubt` says what else it could be, and is 0 when nothing else.
///
/// Two kinds of doubt must not be confused. *Undefined* bits may be anything, so a program is right
/// only if it is right for all of them. A *loose* value is a float that Vulkan lets vary, or what
/// was made from one: a difference that it could explain is no fault.
struct Cell {
  std::uint64_t bits = 0;
  /// A mask of undefined bits, perhaps wider than the leaf; or a tag, if its top is `kTagged`.
  std::uint64_t doubt = 0;

  static constexpr Cell undefined(std::uint64_t bits) { return {bits, ~std::uint64_t{0}}; }
  static constexpr Cell masked(std::uint64_t bits, std::uint64_t undefinedBits) {
    // Calling a few more bits undefined is safe, and keeps a mask from reading as a tag.
    const bool clashes = (undefinedBits & kTagBits) == kTagged;
    return {bits, clashes ? undefinedBits | kTagBits : undefinedBits};
  }
  /// A NaN with any sign and payload.
  static constexpr Cell anyNan(std::uint64_t bits) { return {bits, kNan}; }
  /// A float within the interval that has this index in its run's list.
  static constexpr Cell within(std::uint64_t bits, std::uint32_t interval) {
    return {bits, kInterval | interval};
  }
  /// A loose value of which nothing is known, except perhaps some bits of a 32-bit word.
  static constexpr Cell unknown(std::uint64_t bits, std::uint32_t settledBits = 0) {
    return {bits, kUnknown | settledBits};
  }

  [[nodiscard]] constexpr bool isAnyNan() const { return doubt == kNan; }
  [[nodiscard]] constexpr bool hasInterval() const { return doubt >> 32U == kInterval >> 32U; }
  [[nodiscard]] constexpr bool isUnknown() const { return doubt >> 32U == kUnknown >> 32U; }
  [[nodiscard]] constexpr bool isLoose() const { return hasInterval() || isUnknown(); }
  [[nodiscard]] constexpr std::uint32_t interval() const {
    return static_cast<std::uint32_t>(doubt);
  }
  /// None for a loose value.
  [[nodiscard]] constexpr std::uint64_t undefinedBits(unsigned width) const {
    if (isAnyNan()) return nanFreedom(width);
    return isLoose() ? 0 : doubt & ir::lowMask(width);
  }
  /// The bits of a 32-bit word that are neither undefined nor loose.
  [[nodiscard]] constexpr std::uint32_t settledBits() const {
    return static_cast<std::uint32_t>(isUnknown() ? doubt : isLoose() ? 0 : ~undefinedBits(32));
  }

  bool operator==(const Cell&) const = default;

  static constexpr std::uint64_t kTagBits = 0xFFFFULL << 48U;
  static constexpr std::uint64_t kTagged = 0xA5C3ULL << 48U;
  static constexpr std::uint64_t kNan = kTagged | 1ULL << 32U;
  static constexpr std::uint64_t kInterval = kTagged | 2ULL << 32U;
  static constexpr std::uint64_t kUnknown = kTagged | 3ULL << 32U;
};

/// Reads a scalar from little-endian 32-bit words. A bool is a word, true unless it is 0.
Cell fetchScalar(const Cell* words, std::uint64_t byteOffset, unsigned width);

/// Writes one, and leaves the other bytes as they are. An interval that is not one whole word keeps
/// only the leading bits that all its floats share.
void depositScalar(Cell* words, std::uint64_t byteOffset, unsigned width, Cell value,
                   std::span<const Interval> intervals);

/// Adds a scalar as it stands outside a buffer: one word, or two if it has 64 bits.
void appendScalar(std::vector<Cell>& words, unsigned width, Cell value,
                  std::span<const Interval> intervals);

/// The same for each leaf of a plain value.
void appendValue(std::vector<Cell>& words, const Type& type, const Cell* leaves,
                 std::span<const Interval> intervals);

constexpr unsigned bytesOfScalar(unsigned width) {
  return width == 1 ? 4 : width / 8;
}

} // namespace passproof::oracle
