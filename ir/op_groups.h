#pragma once

#include <algorithm>
#include <initializer_list>

#include "passproof/ir/op.h"

// The opcodes of each typing, as an enum whose values are those of `Op`. Code that gives opcodes a
// meaning switches over one of these with no `default`, so a new row of opcodes.def does not
// compile until it has one. An opcode of another group matches no case.

#pragma GCC diagnostic error "-Wswitch"

// A row is kept while PASSPROOF_TAKE_<its typing> is a comma, which moves the row to third place.
#define PASSPROOF_THIRD(first, second, third, ...) third
#define PASSPROOF_PICK(...) PASSPROOF_THIRD(__VA_ARGS__)
#define PASSPROOF_KEEP(name) name = static_cast<std::uint8_t>(Op::name),
#define PASSPROOF_DROP(name)
#define OP(name, text, min, max, typing, traits)                                                   \
  PASSPROOF_PICK(PASSPROOF_TAKE_##typing, PASSPROOF_KEEP, PASSPROOF_DROP, )(name)

namespace passproof::ir {

/// Lanewise, with only integers and bools.
enum class IntegerOp : std::uint8_t {
#define PASSPROOF_TAKE_Int ,
#define PASSPROOF_TAKE_Logic ,
#define PASSPROOF_TAKE_Shift ,
#define PASSPROOF_TAKE_BitField ,
#define PASSPROOF_TAKE_Equality ,
#define PASSPROOF_TAKE_IntCompare ,
#define PASSPROOF_TAKE_IntToInt ,
#include "passproof/ir/opcodes.def"
#undef PASSPROOF_TAKE_Int
#undef PASSPROOF_TAKE_Logic
#undef PASSPROOF_TAKE_Shift
#undef PASSPROOF_TAKE_BitField
#undef PASSPROOF_TAKE_Equality
#undef PASSPROOF_TAKE_IntCompare
#undef PASSPROOF_TAKE_IntToInt
};

/// Lanewise, with floats as operands or as the result.
enum class FloatOp : std::uint8_t {
#define PASSPROOF_TAKE_Float ,
#define PASSPROOF_TAKE_Math ,
#define PASSPROOF_TAKE_FloatCompare ,
#define PASSPROOF_TAKE_FloatToFloat ,
#define PASSPROOF_TAKE_IntToFloat ,
#define PASSPROOF_TAKE_FloatToInt ,
#include "passproof/ir/opcodes.def"
#undef PASSPROOF_TAKE_Float
#undef PASSPROOF_TAKE_Math
#undef PASSPROOF_TAKE_FloatCompare
#undef PASSPROOF_TAKE_FloatToFloat
#undef PASSPROOF_TAKE_IntToFloat
#undef PASSPROOF_TAKE_FloatToInt
};

enum class ValueOp : std::uint8_t {
#define PASSPROOF_TAKE_Value ,
#include "passproof/ir/opcodes.def"
#undef PASSPROOF_TAKE_Value
};

enum class ExternalOp : std::uint8_t {
#define PASSPROOF_TAKE_External ,
#include "passproof/ir/opcodes.def"
#undef PASSPROOF_TAKE_External
};

enum class MemoryOp : std::uint8_t {
#define PASSPROOF_TAKE_Memory ,
#include "passproof/ir/opcodes.def"
#undef PASSPROOF_TAKE_Memory
};

enum class ControlOp : std::uint8_t {
#define PASSPROOF_TAKE_Control ,
#include "passproof/ir/opcodes.def"
#undef PASSPROOF_TAKE_Control
};

enum class TypeOp : std::uint8_t {
#define PASSPROOF_TAKE_Type ,
#include "passproof/ir/opcodes.def"
#undef PASSPROOF_TAKE_Type
};

enum class ConstantOp : std::uint8_t {
#define PASSPROOF_TAKE_Constant ,
#include "passproof/ir/opcodes.def"
#undef PASSPROOF_TAKE_Constant
};

enum class ExpressionOp : std::uint8_t {
#define PASSPROOF_TAKE_Expression ,
#include "passproof/ir/opcodes.def"
#undef PASSPROOF_TAKE_Expression
};

enum class DefinitionOp : std::uint8_t {
#define PASSPROOF_TAKE_Definition ,
#include "passproof/ir/opcodes.def"
#undef PASSPROOF_TAKE_Definition
};

enum class DecorationOp : std::uint8_t {
#define PASSPROOF_TAKE_Decoration ,
#include "passproof/ir/opcodes.def"
#undef PASSPROOF_TAKE_Decoration
};

#undef OP
#undef PASSPROOF_DROP
#undef PASSPROOF_KEEP
#undef PASSPROOF_PICK
#undef PASSPROOF_THIRD

/// For a `static_assert` beside code that gives a trait its meaning for just these lanewise
/// opcodes.
constexpr bool areAllLanewiseWith(Trait trait, std::initializer_list<Op> ops) {
  return std::ranges::all_of(allOps(), [&](const OpInfo& row) {
    return !isLanewise(row.op) || has(row.op, trait) == (std::ranges::count(ops, row.op) != 0);
  });
}

} // namespace passproof::ir
