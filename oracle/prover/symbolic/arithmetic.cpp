#include "passproof/oracle/prover/symbolic/arithmetic.h"

#include <array>

#include "passproof/ir/math.h"
#include "passproof/oracle/prover/symbolic/relaxed.h"
#include "passproof/oracle/statics/integers.h"

namespace passproof::oracle::prover {
namespace {

using ir::Op;

bool onlyRelaxes(const Site& site) {
  const ir::Inst& inst = site.inst();
  const bool converts = inst.is(Op::UConvert) || inst.is(Op::SConvert) || inst.is(Op::FConvert);
  return converts && inst.has(ir::Relaxed) &&
         site.operandType(0).lane().width == site.type().lane().width;
}

/// With no operands yet.
Operation operationOf(const ir::Inst& inst, const Type& type) {
  Operation operation{.op = inst.op(), .flags = inst.flags(), .width = type.lane().width};
  if (inst.is(Op::Math)) {
    operation.function = static_cast<std::uint8_t>(*ir::findMathFunction(inst.operand(0)->name()));
  }
  return operation;
}

Number numbersTakenBy(Op op) {
  const bool takesIntegers = isIntegerOp(op) || ir::info(op).typing == ir::Typing::IntToFloat;
  return takesIntegers ? Number::Integer : Number::Float;
}

} // namespace

Value Arithmetic::lanewise(const Site& site) {
  return onlyRelaxes(site) ? relaxedConversion(site) : computeLanes(site);
}

Value Arithmetic::relaxedConversion(const Site& site) {
  const Type& type = site.type();
  Value copy = movedBy(graph_, path_.condition(), site.inst(), type, site.operand(0));
  if (site.inst().is(Op::FConvert)) {
    for (Scalar& lane : copy) lane.computed = kTrue;
  }
  return copy;
}

Value Arithmetic::computeLanes(const Site& site) {
  const ir::Inst& inst = site.inst();
  const Type& type = site.type();
  Operation operation = operationOf(inst, type);
  const std::size_t first = inst.is(Op::Math) ? 1 : 0;
  const std::size_t count = inst.operandCount() - first;
  std::array<Value, 4> operands;
  for (std::size_t index = 0; index < count; ++index) {
    operands.at(index) = site.operand(first + index);
  }
  const Number number = numbersTakenBy(inst.op());
  Value result;
  for (std::uint32_t lane = 0; lane < type.leafCount; ++lane) {
    for (std::size_t index = 0; index < count; ++index) {
      const Value& lanes = operands.at(index);
      Scalar& scalar = operation.operands.at(index);
      scalar = path_.narrow(lanes[lanes.size() > 1 ? lane : 0]);
      if (inst.has(ir::Relaxed)) scalar.bits = beforeRelaxedCopy(graph_, number, scalar.bits);
    }
    path_.consume(operation.operands);
    result.push_back(computeLane(operation));
  }
  return result;
}

Scalar Arithmetic::computeLane(const Operation& operation) {
  const bool takesIntegers = numbersTakenBy(operation.op) == Number::Integer;
  const auto outcomeOf = [&](const Operation& lane) {
    return isIntegerOp(lane.op) ? integerOperation(graph_, side_, lane)
                                : floats_.operation(side_, lane);
  };
  Outcome outcome = outcomeOf(operation);
  const bool meetsUndefined = std::ranges::any_of(operation.operands, [&](const Scalar& operand) {
    return operand.bits != kNoTerm &&
           (!graph_.isZero(operand.undefined) || (takesIntegers && operand.computed != kFalse));
  });
  if (meetsUndefined && !graph_.isZero(outcome.value.undefined)) {
    // An identity, such as `x + 0`, leaves an operand as free as it was. Picked bits may be equal
    // by chance.
    const auto* const kept = std::ranges::find_if(operation.operands, [&](const Scalar& operand) {
      return operand.bits == outcome.value.bits && operand.undefined == outcome.value.undefined;
    });
    const bool isKept =
        kept != operation.operands.end() && !takesIntegers && !graph_.picksUndefined();
    outcome.value.constrained = isKept ? kept->constrained : path_.constrain();
  }
  if (!meetsUndefined || outcome.trap == kFalse) {
    path_.hazard(outcome.trap);
    return outcome.value;
  }
  // It certainly traps if it does with the bits that the operands have. Others may not be possible.
  Operation chosen = operation;
  for (Scalar& operand : chosen.operands) {
    if (operand.bits != kNoTerm) operand = definedScalar(graph_, operand.bits);
  }
  const Term certain = outcomeOf(chosen).trap;
  path_.hazard(certain);
  path_.risk(Hazard::Risk::Undefined, graph_.resize(outcome.value.bits, 64),
             graph_.without(outcome.trap, certain));
  return outcome.value;
}

Value Arithmetic::bitcast(const Site& site) {
  const unsigned width = site.type().lane().width;
  Value source = site.operand(0);
  if (site.operandType(0).lane().width == width) return source;
  Value result;
  for (const Scalar& lane : source) {
    Scalar part = path_.narrow(lane);
    path_.consume({&part, 1});
    const unsigned size = graph_.width(part.bits);
    if (size > width) {
      for (unsigned low = 0; low < size; low += width) {
        result.push_back(extractScalar(graph_, part, low, width));
      }
    } else if (result.empty() || graph_.width(result.back().bits) == width) {
      result.push_back(part);
    } else {
      result.back() = concatScalars(graph_, result.back(), part);
    }
  }
  return result;
}

Value Arithmetic::sameType(const Site& site) {
  const Scalar left = site.scalarOperand(0);
  const Scalar right = site.scalarOperand(1);
  return {integerOperation(graph_, side_, {Op::Eq, 0, 1, {left, right}}).value};
}

} // namespace passproof::oracle::prover
