// Folding and peephole rules fire only on special operands, so these tests spell those out, and ask
// the oracle about each result.

#include <cmath>
#include <random>

#include <gtest/gtest.h>

#include "passproof/ir/builder.h"
#include "passproof/ir/clone.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/scalar.h"
#include "passproof/ir/text.h"
#include "passproof/ir/types.h"
#include "passproof/ir/verify.h"
#include "passproof/oracle/oracle.h"
#include "passproof/passes/registry.h"

namespace passproof::tests {
namespace {

/// Builds `@f(%x, %y)`, a few operations that feed each other.
class ExpressionMaker {
public:
  ExpressionMaker(std::uint32_t seed, bool isConstant) : random_(seed), isConstant_(isConstant) {}

  ir::Module make() {
    lanes_ = below(4) == 0 ? 2 : 1;
    ir::Inst* type = numberType(below(3) == 0);
    ir::Inst* func = ir::makeFunc(ir::atEnd(module_.root()), "f", type, {type, type});
    func->decorate(ir::Op::Export);
    values_ = func->params().toVector();
    ir::Builder builder(ir::atEnd(func->firstChild()));
    ir::Inst* result = isConstant_ ? boundary(type) : values_.front();
    for (unsigned steps = isConstant_ ? 1 : 2; steps > 0; --steps) {
      result = values_.emplace_back(step(builder, result));
    }
    builder.ret(result);
    ir::updateFuncType(func, result->type());
    return std::move(module_);
  }

private:
  unsigned below(std::size_t bound) { return static_cast<unsigned>(random_() % bound); }

  ir::Inst* numberType(bool isFloat) {
    const unsigned width = isFloat ? 16U << below(3) : 8U << below(4);
    ir::Inst* scalar =
        isFloat ? ir::floatType(module_, width) : ir::intType(module_, width, below(2) == 0);
    return lanes_ == 1 ? scalar : ir::vectorType(scalar, lanes_);
  }

  ir::Inst* boundary(ir::Inst* type) {
    const unsigned width = ir::bitWidth(type);
    if (ir::isFloatLike(type)) {
      const std::vector<double> floats = {0.0, -0.0, 1,    -1,     2,        2.5, -0.5,
                                          3,   128,  1e-7, 0x1p63, INFINITY, NAN};
      return ir::floatConst(type, floats[below(floats.size())]);
    }
    const std::uint64_t top = ir::signBit(width);
    const std::vector<std::uint64_t> bits = {0,         1,   2,       3,       4,     7,
                                             width - 1, top, top - 1, top + 1, ~0ULL, ~2ULL};
    return ir::literal(type, bits[below(bits.size())]);
  }

  ir::Inst* operandLike(const ir::Inst& model) {
    ir::Inst* earlier = values_[below(values_.size())];
    const bool reuses = !isConstant_ && earlier->type() == model.type() && below(3) == 0;
    return reuses ? earlier : boundary(model.type());
  }

  static bool takes(const ir::OpInfo& info, ir::Inst* type) {
    using enum ir::Typing;
    if (!ir::isLanewise(info.op) || info.typing == Math) return false;
    if (ir::isBoolLike(type)) return info.typing == Logic || info.typing == Equality;
    const bool takesFloats = info.typing == Float || info.typing == FloatCompare ||
                             info.typing == FloatToFloat || info.typing == FloatToInt;
    return takesFloats == ir::isFloatLike(type);
  }

  ir::Inst* step(ir::Builder& builder, ir::Inst* input) {
    using enum ir::Typing;
    // Many rules are about an operation on the result of one like it.
    const ir::OpInfo* info = &ir::info(below(3) == 0 ? input->op() : ir::Op::Param);
    while (!takes(*info, input->type())) info = &ir::allOps()[below(ir::allOps().size())];
    if (info->typing >= IntToInt) {
      const bool givesFloats = info->typing == FloatToFloat || info->typing == IntToFloat;
      return builder.emit(info->op, numberType(givesFloats), {input});
    }
    std::vector<ir::Inst*> operands{input};
    while (operands.size() < info->minOperands) {
      const bool isBitCount = info->typing == BitField && operands.size() + 2 >= info->minOperands;
      operands.push_back(isBitCount ? ir::u32Const(module_, below(9)) : operandLike(*input));
    }
    if (operands.size() == 2 && below(4) == 0) std::swap(operands[0], operands[1]);
    return builder.compute(info->op, operands);
  }

  std::mt19937 random_;
  bool isConstant_;
  unsigned lanes_ = 1;
  ir::Module module_;
  std::vector<ir::Inst*> values_;
};

/// Returns how many of the expressions the pass changed.
unsigned checkRewrites(std::string_view pass, bool isConstant, std::uint32_t count) {
  oracle::Oracle oracle;
  unsigned changed = 0;
  for (std::uint32_t seed = 0; seed < count; ++seed) {
    const ir::Module before = ExpressionMaker(seed, isConstant).make();
    ir::verify(before);
    ir::Module after = ir::cloneModule(before);
    if (passes::runPass(*passes::findPass(pass), after) == passes::Changed::No) continue;
    ++changed;
    ir::verify(after);
    const oracle::Judgement judgement = oracle.test(before, after);
    EXPECT_FALSE(oracle::isFault(judgement.verdict)) << judgement.detail << "\n"
                                                     << ir::print(before) << ir::print(after);
  }
  return changed;
}

TEST(Rewrites, FoldingAgreesWithTheInterpreter) {
  constexpr std::uint32_t kCount = 6000;
  EXPECT_GT(checkRewrites("sccp", true, kCount), kCount * 3 / 4);
}

TEST(Rewrites, PeepholeRulesRefine) {
  constexpr std::uint32_t kCount = 12000;
  EXPECT_GT(checkRewrites("peephole", false, kCount), kCount / 8);
}

} // namespace
} // namespace passproof::tests
