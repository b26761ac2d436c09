#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>

#include "passproof/ir/op_groups.h"

// The opcodes that the interpreter knows, by family. A switch over a family has no `default`, so a
// new row of ir/opcodes.def stops the build at each switch that has no case for it. A family that
// ir/op_groups.h lacks is listed here, and must first get the opcode under the same name. The
// integer opcodes need no list, since statics/integers.h checks that each has a meaning.

namespace passproof::oracle {

// clang-format off
/// The lanewise opcodes that give a float.
enum class FloatOp : std::uint8_t {
  FAdd, FSub, FMul, FDiv, FNeg, FAbs, FMin, FMax, Fma, Floor, Ceil, Trunc, RoundEven, Math,
  FConvert, UToF, SToF,
};
enum class FloatTestOp : std::uint8_t { FEq, FNe, FLt, FLe, FGt, FGe, IsNan, IsInf };
enum class FloatToIntOp : std::uint8_t { FToU, FToS };
/// Types, expressions over them, definitions and decorations. No step stands for one of these: list
/// it here once oracle/statics/ gives it a meaning, or if it cannot change what a run does.
enum class StaticOp : std::uint8_t {
  TypeKind, GenericKind, VoidType, BoolType, IntType, FloatType, VectorType, MatrixType, ArrayType,
  UnsizedType, PtrType, FuncType, TableType, AnyType, IdType, PayloadType,
  Specialize, Lookup, TypeOf, TableOf,
  Module, Key, Struct, Field, Interface, Requirement, Table, Entry, Generic, Func, Block, Param,
  Global, SpecConst,
  EntryPoint, Export, Binding, Builtin, Location, Contract, SpecId, ReadOnly, Aliased, Sharing, NoInline,
  Unroll, SequentialId, Com, ComWitness, Written,
};
// clang-format on

enum class Family : std::uint8_t {
  Integer,
  Float,
  FloatTest,
  FloatToInt,
  Value,
  External,
  Memory,
  Control,
  Constant,
  Static,
};

constexpr Family familyOf(ir::Op op) {
  using ir::Typing;
  switch (ir::info(op).typing) {
  case Typing::Int:
  case Typing::Logic:
  case Typing::Shift:
  case Typing::BitField:
  case Typing::Equality:
  case Typing::IntCompare:
  case Typing::IntToInt: return Family::Integer;
  case Typing::Float:
  case Typing::Math:
  case Typing::FloatToFloat:
  case Typing::IntToFloat: return Family::Float;
  case Typing::FloatCompare: return Family::FloatTest;
  case Typing::FloatToInt: return Family::FloatToInt;
  case Typing::Value: return Family::Value;
  case Typing::External: return Family::External;
  case Typing::Memory: return Family::Memory;
  case Typing::Control: return Family::Control;
  case Typing::Constant: return Family::Constant;
  case Typing::Type:
  case Typing::Expression:
  case Typing::Definition:
  case Typing::Decoration: break;
  }
  return Family::Static;
}

/// For each opcode, the enumerator of `Members` that has its name, if one does.
template <typename Members>
inline constexpr std::array<std::optional<Members>, std::size(ir::kOps)> kNamesakes = [] {
  std::array<std::optional<Members>, std::size(ir::kOps)> namesakes;
#define OP(name, text, min, max, typing, traits)                                                   \
  if constexpr (requires { Members::name; })                                                       \
    namesakes[static_cast<std::size_t>(ir::Op::name)] = Members::name;
#include "passproof/ir/opcodes.def"
#undef OP
  return namesakes;
}();

template <typename Members> constexpr bool isListedIn(ir::Op op) {
  return kNamesakes<Members>[static_cast<std::size_t>(op)].has_value();
}

/// The opcode must be of that family.
template <typename Members> constexpr Members narrowed(ir::Op op) {
  return *kNamesakes<Members>[static_cast<std::size_t>(op)];
}

constexpr bool isListedInItsFamily(ir::Op op) {
  switch (familyOf(op)) {
  case Family::Integer:
  case Family::Value:
  case Family::External:
  case Family::Memory:
  case Family::Control:
  case Family::Constant: return true;
  case Family::Float: return isListedIn<FloatOp>(op);
  case Family::FloatTest: return isListedIn<FloatTestOp>(op);
  case Family::FloatToInt: return isListedIn<FloatToIntOp>(op);
  case Family::Static: return isListedIn<StaticOp>(op);
  }
  return false;
}

#define OP(name, text, min, max, typing, traits)                                                   \
  static_assert(isListedInItsFamily(ir::Op::name),                                                 \
                "list " #name " in its family, in oracle/interpreter/families.h");
#include "passproof/ir/opcodes.def"
#undef OP

} // namespace passproof::oracle
