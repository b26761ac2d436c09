#include "passproof/oracle/prover/symbolic/terminators.h"

#include <utility>

#include "passproof/ir/constants.h"
#include "passproof/ir/control.h"
#include "passproof/ir/op_groups.h"

namespace passproof::oracle::prover {

using ir::ControlOp;

void Terminators::perform(Frame& frame, const Site& site) {
  switch (static_cast<ControlOp>(site.inst().op())) {
  case ControlOp::Br: return jump(frame, site, *site.inst().operand(0), kTrue, 1);
  case ControlOp::Loop: return jump(frame, site, *site.inst().operand(0), kTrue, 3);
  case ControlOp::If: return performIf(frame, site);
  case ControlOp::Switch: return performSwitch(frame, site);
  case ControlOp::Return: return performReturn(frame, site);
  case ControlOp::Unreachable: return path_.hazard(kTrue);
  }
}

void Terminators::jump(Frame& frame, const Site& site, const ir::Inst& target, Term condition,
                       std::size_t firstArgument) {
  const Term edge = graph_.both(condition, path_.condition());
  if (edge == kFalse) return;
  const std::span<Variants> parameters = frame.argumentsOf(plans_.placeOf(target));
  Term& arrivals = frame.arrivals[plans_.placeOf(target)];
  arrivals = graph_.either(arrivals, edge);
  if (parameters.empty()) return;
  const Term thisWay = graph_.assuming(arrivals, edge);
  std::size_t index = firstArgument;
  for (Variants& waiting : parameters) {
    boxes_.assign(waiting, thisWay, {site.operandType(index).identity, site.operand(index)});
    ++index;
  }
}

Term Terminators::conditionOf(Frame& frame, const Site& site) {
  const Scalar value = site.scalarOperand(0);
  path_.hazard(path_.whollyUndefined(value));
  frame.selectors[plans_.placeOf(*site.inst().parent())] = value.bits;
  return value.bits;
}

/// Whether `block` is past the innermost loop, or goes straight there.
bool Terminators::leavesLoop(const Frame& frame, const ir::Inst& block) const {
  const ir::Inst& onward = *ir::terminatorOf(block);
  const std::uint32_t end = frame.plan->blocks[*frame.loop].loopEnd;
  return plans_.placeOf(block) >= end ||
         (onward.is(ir::Op::Br) && plans_.placeOf(*onward.operand(0)) >= end);
}

void Terminators::performIf(Frame& frame, const Site& site) {
  const ir::Inst& inst = site.inst();
  const Term taken = conditionOf(frame, site);
  branchRisks_.note(taken);
  if (frame.loop && graph_.is(taken, Kind::Const) && isRuntimeValue(*inst.operand(0))) {
    frame.loopIsCounted |= leavesLoop(frame, *inst.operand(taken == kTrue ? 2 : 1));
  }
  jump(frame, site, *inst.operand(1), taken, 0);
  jump(frame, site, *inst.operand(2), graph_.invert(taken), 0);
}

void Terminators::performSwitch(Frame& frame, const Site& site) {
  const Term value = conditionOf(frame, site);
  Term unmatched = kTrue;
  for (const ir::Case& arm : ir::casesOf(site.inst())) {
    const Term matches = graph_.binaryWith(Kind::Eq, value, ir::knownBits(*arm.value));
    branchRisks_.note(matches);
    jump(frame, site, *arm.target, graph_.both(matches, unmatched), 0);
    unmatched = graph_.without(unmatched, matches);
  }
  jump(frame, site, *site.inst().operand(2), unmatched, 0);
}

void Terminators::performReturn(Frame& frame, const Site& site) {
  Value result = site.inst().operandCount() > 0 ? site.operand(0) : Value();
  const Term here = path_.condition();
  const bool isFirst = frame.returned == kFalse;
  frame.returned = graph_.either(frame.returned, here);
  if (!isFirst && !result.empty()) {
    result = boxes_.choose(graph_.assuming(frame.returned, here), result, frame.result);
  }
  frame.result = std::move(result);
}

} // namespace passproof::oracle::prover
