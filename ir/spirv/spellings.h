#pragma once

#include <array>

#include "passproof/ir/math.h"
#include "passproof/ir/op.h"
#include "passproof/ir/spirv/names.h"

// The operations that are one instruction both in the IR and in SPIR-V, with the same operands.
// The importer and the emitter read the same rows.

namespace passproof::ir::spirv {

struct CoreSpelling {
  Op op;
  spv::Op opcode;
  /// Whether this is the spelling for bool operands.
  bool onBools = false;
};

// clang-format off
inline constexpr auto kCoreSpellings = std::to_array<CoreSpelling>({
    {Op::Add,         spv::Op::OpIAdd},
    {Op::Sub,         spv::Op::OpISub},
    {Op::Mul,         spv::Op::OpIMul},
    {Op::UDiv,        spv::Op::OpUDiv},
    {Op::SDiv,        spv::Op::OpSDiv},
    {Op::URem,        spv::Op::OpUMod},
    {Op::SRem,        spv::Op::OpSRem},
    {Op::SMod,        spv::Op::OpSMod},
    {Op::Neg,         spv::Op::OpSNegate},
    {Op::Not,         spv::Op::OpNot},
    {Op::And,         spv::Op::OpBitwiseAnd},
    {Op::Or,          spv::Op::OpBitwiseOr},
    {Op::Xor,         spv::Op::OpBitwiseXor},
    {Op::Not,         spv::Op::OpLogicalNot,      true},
    {Op::And,         spv::Op::OpLogicalAnd,      true},
    {Op::Or,          spv::Op::OpLogicalOr,       true},
    {Op::Eq,          spv::Op::OpLogicalEqual,    true},
    {Op::Ne,          spv::Op::OpLogicalNotEqual, true},
    {Op::Xor,         spv::Op::OpLogicalNotEqual, true},
    {Op::Shl,         spv::Op::OpShiftLeftLogical},
    {Op::LShr,        spv::Op::OpShiftRightLogical},
    {Op::AShr,        spv::Op::OpShiftRightArithmetic},
    {Op::PopCount,    spv::Op::OpBitCount},
    {Op::BitReverse,  spv::Op::OpBitReverse},
    {Op::BitInsert,   spv::Op::OpBitFieldInsert},
    {Op::BitUExtract, spv::Op::OpBitFieldUExtract},
    {Op::BitSExtract, spv::Op::OpBitFieldSExtract},
    {Op::Eq,          spv::Op::OpIEqual},
    {Op::Ne,          spv::Op::OpINotEqual},
    {Op::ULt,         spv::Op::OpULessThan},
    {Op::ULe,         spv::Op::OpULessThanEqual},
    {Op::UGt,         spv::Op::OpUGreaterThan},
    {Op::UGe,         spv::Op::OpUGreaterThanEqual},
    {Op::SLt,         spv::Op::OpSLessThan},
    {Op::SLe,         spv::Op::OpSLessThanEqual},
    {Op::SGt,         spv::Op::OpSGreaterThan},
    {Op::SGe,         spv::Op::OpSGreaterThanEqual},
    {Op::FAdd,        spv::Op::OpFAdd},
    {Op::FSub,        spv::Op::OpFSub},
    {Op::FMul,        spv::Op::OpFMul},
    {Op::FDiv,        spv::Op::OpFDiv},
    {Op::FNeg,        spv::Op::OpFNegate},
    {Op::FEq,         spv::Op::OpFOrdEqual},
    {Op::FNe,         spv::Op::OpFUnordNotEqual},
    {Op::FLt,         spv::Op::OpFOrdLessThan},
    {Op::FLe,         spv::Op::OpFOrdLessThanEqual},
    {Op::FGt,         spv::Op::OpFOrdGreaterThan},
    {Op::FGe,         spv::Op::OpFOrdGreaterThanEqual},
    {Op::IsNan,       spv::Op::OpIsNan},
    {Op::IsInf,       spv::Op::OpIsInf},
    {Op::UConvert,    spv::Op::OpUConvert},
    {Op::SConvert,    spv::Op::OpSConvert},
    {Op::FConvert,    spv::Op::OpFConvert},
    {Op::UToF,        spv::Op::OpConvertUToF},
    {Op::SToF,        spv::Op::OpConvertSToF},
    {Op::FToU,        spv::Op::OpConvertFToU},
    {Op::FToS,        spv::Op::OpConvertFToS},
    {Op::Bitcast,     spv::Op::OpBitcast},
    {Op::Select,      spv::Op::OpSelect},
});

struct GlslSpelling {
  Op op;
  GLSLstd450 instruction;
};

inline constexpr auto kGlslSpellings = std::to_array<GlslSpelling>({
    {Op::SAbs,      GLSLstd450SAbs},
    {Op::SSign,     GLSLstd450SSign},
    {Op::UMin,      GLSLstd450UMin},
    {Op::UMax,      GLSLstd450UMax},
    {Op::SMin,      GLSLstd450SMin},
    {Op::SMax,      GLSLstd450SMax},
    {Op::UClamp,    GLSLstd450UClamp},
    {Op::SClamp,    GLSLstd450SClamp},
    {Op::FindLsb,   GLSLstd450FindILsb},
    {Op::FindUMsb,  GLSLstd450FindUMsb},
    {Op::FindSMsb,  GLSLstd450FindSMsb},
    {Op::FAbs,      GLSLstd450FAbs},
    {Op::FMin,      GLSLstd450FMin},
    {Op::FMax,      GLSLstd450FMax},
    {Op::Fma,       GLSLstd450Fma},
    {Op::Floor,     GLSLstd450Floor},
    {Op::Ceil,      GLSLstd450Ceil},
    {Op::Trunc,     GLSLstd450Trunc},
    {Op::RoundEven, GLSLstd450RoundEven},
});

/// In the order of `MathFunction`, without `frem` and `fmod`, which are core opcodes.
inline constexpr auto kMathSpellings = std::to_array<GLSLstd450>({
    GLSLstd450Sqrt, GLSLstd450InverseSqrt, GLSLstd450Exp, GLSLstd450Exp2, GLSLstd450Log,
    GLSLstd450Log2, GLSLstd450Sin, GLSLstd450Cos, GLSLstd450Tan, GLSLstd450Asin, GLSLstd450Acos,
    GLSLstd450Atan, GLSLstd450Sinh, GLSLstd450Cosh, GLSLstd450Tanh, GLSLstd450Asinh,
    GLSLstd450Acosh, GLSLstd450Atanh, GLSLstd450Round, GLSLstd450Pow, GLSLstd450Atan2,
});
// clang-format on
static_assert(kMathSpellings.size() == static_cast<std::size_t>(MathFunction::FRem));
static_assert(kMathSpellings.size() + 2 == kMathNames.size());

constexpr const CoreSpelling* findCoreSpelling(Op op, bool onBools) {
  for (const CoreSpelling& spelling : kCoreSpellings) {
    if (spelling.op == op && (spelling.onBools == onBools || op == Op::Select)) return &spelling;
  }
  return nullptr;
}

} // namespace passproof::ir::spirv
