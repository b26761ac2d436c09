#include "passproof/oracle/evidence/float_changes.h"

#include <algorithm>
#include <array>

#include "passproof/ir/math.h"
#include "passproof/ir/outside/float_notes.h"
#include "passproof/ir/text.h"
#include "passproof/ir/types.h"

namespace passproof::oracle {
namespace {

using ir::Inst;
using ir::Op;

bool isFloatArithmetic(const Line& line) {
  constexpr std::array kOps = {Op::FAdd, Op::FSub, Op::FMul, Op::FDiv,
                               Op::Fma,  Op::FMin, Op::FMax, Op::Math};
  return line.inst->is(Op::Math) ||
         (line.inst->flags() != 0 && std::ranges::count(kOps, line.inst->op()) != 0);
}

/// Whether it must round where it stands. Strict floats do too, but runs compare their bits.
bool fixesRounding(const Inst& inst) {
  if (inst.flags() == 0) return false;
  if (inst.is(Op::FConvert))
    return ir::bitWidth(inst.type()) < ir::bitWidth(inst.operand(0)->type());
  const bool rounds = inst.is(Op::FAdd) || inst.is(Op::FSub) || inst.is(Op::FMul);
  return inst.is(Op::RoundEven) || (rounds && !inst.has(ir::Reassociate));
}

/// A function that is undefined, or may go either way, at a lone point such as 0 or 0.5.
bool hasLooseEnds(const Inst& inst) {
  using enum ir::MathFunction;
  constexpr std::array kFunctions = {InverseSqrt, Round, Pow, Atan2};
  return inst.is(Op::Math) &&
         std::ranges::count(kFunctions, ir::findMathFunction(inst.operand(0)->name())) != 0;
}

std::ptrdiff_t countLike(const std::vector<Line>& lines, const Inst& inst) {
  return std::ranges::count_if(lines, [&](const Line& line) {
    const Inst& other = *line.inst;
    if (other.op() != inst.op()) return false;
    if (inst.is(Op::Math)) return other.operand(0)->name() == inst.operand(0)->name();
    return fixesRounding(other) == fixesRounding(inst) &&
           ir::bitWidth(other.type()) == ir::bitWidth(inst.type());
  });
}

/// Whether an integer's bits go into an operation that may flush a denormal.
bool viewsAsFloat(const Line& line) {
  const Inst& inst = *line.inst;
  return inst.is(Op::Bitcast) && ir::scalarOf(inst.type())->is(Op::FloatType) &&
         std::ranges::any_of(inst.users(),
                             [](const Inst* user) { return user->has(ir::FlushDenorms); });
}

const Inst* newFloatView(const Changes& changes) {
  const auto view = std::ranges::find_if(changes.added, viewsAsFloat);
  const bool hadFloats = std::ranges::any_of(
      changes.removed, [](const Line& line) { return line.inst->has(ir::FlushDenorms); });
  return view != changes.added.end() && !hadFloats ? view->inst : nullptr;
}

} // namespace

std::string lostExactnessIn(const Changes& changes) {
  const bool computesAnew = std::ranges::any_of(changes.added, isFloatArithmetic);
  for (const Line& line : changes.removed) {
    const Inst& old = *line.inst;
    // One may go because another does the same.
    if (fixesRounding(old) &&
        (countLike(changes.all, old) == 0 || (computesAnew && countLike(changes.added, old) == 0)))
      return "`after` lacks a rounding that `before` must make, at " + ir::describe(old);
  }
  const auto comparesFloats = [](const Line& line) {
    return ir::outside::comparesFloats(*line.inst);
  };
  if (std::ranges::any_of(changes.removed, comparesFloats) !=
      std::ranges::any_of(changes.added, comparesFloats))
    return "only one of the two asks whether floats are equal in a subgroup, where zeros and NaNs "
           "are special";
  if (const Inst* cast = newFloatView(changes))
    return "`after` computes with an integer as a float, which may be flushed, at " +
           ir::describe(*cast);
  const bool wasRelaxed = std::ranges::any_of(
      changes.removed, [](const Line& line) { return line.inst->has(ir::Relaxed); });
  const bool computed = std::ranges::any_of(changes.removed, [](const Line& line) {
    return line.inst->flags() != 0 || ir::info(line.inst->op()).typing == ir::Typing::External;
  });
  for (const Line& line : changes.added) {
    const Inst& fresh = *line.inst;
    const bool isNewKind =
        hasLooseEnds(fresh) || (fresh.is(Op::FConvert) && fixesRounding(fresh) && !wasRelaxed)
            ? countLike(changes.removed, fresh) == 0
            : isFloatArithmetic(line) && !computed;
    if (isNewKind) return "`after` may compute more loosely, at " + ir::describe(fresh);
  }
  return {};
}

} // namespace passproof::oracle
