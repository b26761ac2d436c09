#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace passproof::ir {

enum class Op : std::uint8_t {
#define OP(name, text, min, max, typing, traits) name,
#include "passproof/ir/opcodes.def"
#undef OP
};

/// What holds for every instruction of an opcode.
enum Trait : std::uint16_t {
  None = 0,
  Hoistable = 1U << 0U, ///< Exists once, in the outermost scope that its operands allow.
  IsType = 1U << 1U,
  IsConstant = 1U << 2U,
  IsScope = 1U << 3U, ///< May hold hoistable values.
  IsDecoration = 1U << 4U,
  Terminator = 1U << 5U,
  NoResult = 1U << 6U,
  Pure = 1U << 7U, ///< Depends on its operands alone, and may be deleted when unused.
  Commutative = 1U << 8U,
  MayTrap = 1U << 9U,         ///< Has undefined behaviour on some operands: never speculate it.
  MayBeUndefined = 1U << 10U, ///< Gives an undefined value on some defined operands.
  MayWrap = 1U << 11U,        ///< Takes the `nsw` and `nuw` flags.
  IsEffect = 1U << 12U,       ///< The outside sees it: never delete, repeat or reorder it.
};

/// The rule that relates an opcode's operand and result types. Up to `FloatToInt`, the operation
/// works on scalars, or on vectors lane by lane.
enum class Typing : std::uint8_t {
  Int,          ///< Integers of one width, with any signedness.
  Logic,        ///< Like `Int`, or all bools.
  Shift,        ///< An integer, and a count of any width.
  BitField,     ///< Integers of one width, then a scalar offset and a scalar count.
  Equality,     ///< Integers of one width, or bools; gives bools.
  IntCompare,   ///< Integers of one width; gives bools.
  Float,        ///< Floats of the result's type.
  Math,         ///< A function's name, then floats of the result's type.
  FloatCompare, ///< Floats of one type; gives bools.
  IntToInt,
  FloatToFloat,
  IntToFloat,
  FloatToInt,
  // Each opcode in the groups below has a rule of its own.
  Value,
  External,
  Memory,
  Control,
  Type,
  Constant,
  Expression,
  Definition,
  Decoration,
};

/// The `max` of an opcode that takes any number of operands.
inline constexpr std::uint32_t kAny = UINT32_MAX;

struct OpInfo {
  Op op;
  std::string_view text;
  std::uint32_t minOperands;
  std::uint32_t maxOperands;
  Typing typing;
  unsigned traits;
};

// NOLINTNEXTLINE(modernize-avoid-c-arrays): the table decides the length.
inline constexpr OpInfo kOps[] = {
#define OP(name, text, min, max, typing, traits) {Op::name, text, min, max, Typing::typing, traits},
#include "passproof/ir/opcodes.def"
#undef OP
};

constexpr std::span<const OpInfo> allOps() {
  return kOps;
}
constexpr const OpInfo& info(Op op) {
  return kOps[static_cast<unsigned>(op)];
}
constexpr bool has(Op op, Trait trait) {
  return (info(op).traits & trait) != 0;
}
constexpr bool isLanewise(Op op) {
  return info(op).typing <= Typing::FloatToInt;
}

/// Per-instruction relaxations. With none, integers wrap and floats are strict IEEE 754.
enum Flag : std::uint8_t {
  NoSignedWrap = 1U << 0U,   ///< `nsw`: signed overflow is undefined behaviour.
  NoUnsignedWrap = 1U << 1U, ///< `nuw`: likewise for unsigned overflow.
  Inexact = 1U << 2U,        ///< `inexact`: Vulkan's precision; may round to either neighbour.
  FlushDenorms = 1U << 3U,   ///< `flush`: denormal operands and results may become zero.
  Reassociate = 1U << 4U,    ///< `reassoc`: any identity of real arithmetic may be used.
  NoSpecials = 1U << 5U,     ///< `finite`: NaN, infinity and zero's sign may be assumed away.
  Relaxed = 1U << 6U,        ///< `relaxed`: may be computed in 16 bits, integers too.
  Volatile = 1U << 7U,       ///< `volatile`: this load or store is an effect.
};
using Flags = std::uint8_t;

/// What Vulkan allows of a float operation by default.
inline constexpr Flags kVulkanFloat = Inexact | FlushDenorms | Reassociate | NoSpecials;

/// Where a pointer points.
enum class Space : std::uint8_t {
  Function,
  Private,
  Workgroup,
  Storage,
  Uniform,
  Push,
  Input,
  Output
};

/// Whether memory in this space is bytes that come from outside.
constexpr bool isBuffer(Space space) {
  return space == Space::Storage || space == Space::Uniform || space == Space::Push;
}

/// The bits of a `barrier`'s second operand: the memory that it covers.
inline constexpr std::uint32_t kCoversWorkgroup = 1;
inline constexpr std::uint32_t kCoversStorage = 2;

} // namespace passproof::ir
