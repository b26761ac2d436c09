// Translates blocks, branches and calls. A block is translated once an edge to it has been, which
// puts every definition before its uses and leaves out what cannot run.

#include <algorithm>

#include "passproof/ir/constants.h"
#include "passproof/oracle/interpreter/translator.h"

namespace passproof::oracle {

using ir::Inst;
using ir::Op;

void Translator::reach(const Inst& block) {
  if (labelOf(block).isReached) return;
  for (const Inst* parameter : block.params()) {
    // Those of the first block are the routine's, and have their cells.
    if (block.previous() != nullptr) slotOf(*parameter) = reserve(*parameter);
  }
  labelOf(block).isReached = true;
  reached_.push_back(&block);
}

void Translator::link(std::uint32_t step, std::uint32_t Step::* field, const Inst& block) {
  reach(block);
  pendingEdges_.push_back({step, field, &block});
}

void Translator::translateReachedBlocks() {
  while (!reached_.empty()) {
    const Inst& block = *reached_.back();
    reached_.pop_back();
    // A jump to the very next step is dropped.
    if (!pendingEdges_.empty() && pendingEdges_.back().block == &block &&
        pendingEdges_.back().step + 1 == code_.steps.size() &&
        code_.origins.back()->op() != Op::Switch && code_.steps.back().action == Action::Jump) {
      pendingEdges_.pop_back();
      code_.steps.pop_back();
      code_.origins.pop_back();
    }
    Label& label = labelOf(block);
    label.step = latestLabel_ = static_cast<std::uint32_t>(code_.steps.size());
    if (label.loop != 0) {
      code_.steps.push_back({.action = Action::Iterate, .a = label.loop - 1});
      code_.origins.push_back(block.lastChild());
    }
    for (const Inst* inst : block.body()) {
      if (!translateInstruction(*inst)) break;
    }
  }
  for (const PendingEdge& edge : pendingEdges_) {
    code_.steps[edge.step].*edge.field = labelOf(*edge.block).step;
  }
  pendingEdges_.clear();
}

void Translator::translateTerminator(const Inst& inst) {
  switch (inst.op()) {
  case Op::Br: branch(inst, 1); break;
  case Op::Loop: {
    Label& header = labelOf(*inst.operand(0));
    if (header.loop == 0) {
      code_.trips.push_back(0);
      header.loop = static_cast<std::uint32_t>(code_.trips.size());
    }
    emit({.action = Action::EnterLoop, .a = header.loop - 1});
    branch(inst, 3);
    break;
  }
  case Op::If: {
    const std::uint32_t step = emit({.action = Action::Branch, .a = operand(inst, 0).at});
    link(step, &Step::b, *inst.operand(2));
    link(step, &Step::to, *inst.operand(1));
    break;
  }
  case Op::Switch: translateSwitch(inst); break;
  case Op::Return: {
    const Slot result = inst.operandCount() != 0 ? operand(inst, 0) : Slot{};
    const std::uint32_t leaves = result.type != nullptr ? result.type->leafCount : 0;
    emit({.action = Action::Return, .a = result.at, .c = leaves});
    break;
  }
  default: throw AlwaysTraps{TrapCause::Unreachable};
  }
}

void Translator::branch(const Inst& inst, std::size_t firstArgument) {
  const Inst& target = *inst.operand(0);
  std::vector<Slot> arguments;
  for (const ir::Use& use : inst.operandUses().subspan(firstArgument)) {
    arguments.push_back(operand(*use.value()));
  }
  reach(target);
  // The parameters change all at once, so an argument in the cells of an earlier one is saved. One
  // of a run-time type needs cells that nothing else writes.
  std::uint32_t low = UINT32_MAX;
  std::uint32_t high = 0;
  auto argument = arguments.begin();
  for (const Inst* parameter : target.params()) {
    const Slot& slot = slotOf(*parameter);
    if (slot.type == nullptr || (argument->at >= low && argument->at < high)) {
      *argument = copyOf(*argument);
    }
    low = std::min(low, slot.at);
    high = std::max(high, slot.at + (slot.type != nullptr ? slot.type->leafCount : 1));
    ++argument;
  }
  argument = arguments.begin();
  for (const Inst* parameter : target.params()) assign(slotOf(*parameter), *argument++);
  link(emit({.action = Action::Jump}), &Step::to, target);
}

void Translator::translateSwitch(const Inst& inst) {
  constexpr std::size_t kFirstCase = 3;
  const auto cases = static_cast<std::uint32_t>((inst.operandCount() - kFirstCase) / 2);
  emit({.action = Action::Switch, .a = operand(inst, 0).at, .b = cases});
  for (std::size_t index = kFirstCase; index < inst.operandCount(); index += 2) {
    const std::uint64_t value = ir::knownBits(*inst.operand(index));
    link(emit({.action = Action::Jump, .a = lowHalf(value), .b = highHalf(value)}), &Step::to,
         *inst.operand(index + 1));
  }
  link(emit({.action = Action::Jump}), &Step::to, *inst.operand(2));
}

Translator::Slot Translator::call(const Inst& inst, const Type& type) {
  const Static* function = statics_.evaluate(*inst.operand(0), environment_);
  if (function == nullptr || !function->is(Op::Func)) throw AlwaysTraps{TrapCause::MissingValue};
  std::vector<Slot> arguments;
  arguments.reserve(inst.operandCount());
  for (const ir::Use& use : inst.operandUses().subspan(1)) {
    arguments.push_back(operand(*use.value()));
  }
  return call(*function, arguments, type);
}

Translator::Slot Translator::call(const Static& function, const std::vector<Slot>& arguments,
                                  const Type& type) {
  const Type* signature = statics_.typeOfStatic(function);
  if (signature == nullptr) throw AlwaysTraps{TrapCause::MissingValue};
  // A lookup through an id hides the conforming type, so the verifier cannot have seen this.
  const auto types = signature->identity->operands;
  if (types.size() != arguments.size() + 1) throw ir::Unsupported("a call with too few arguments");
  const Slot result = retyped(fresh(statics_.shapeOf(*types[0])), type);
  const auto first = static_cast<std::uint32_t>(code_.arguments.size());
  std::vector<MatrixLayout> matrices;
  matrices.reserve(arguments.size());
  for (const Slot& given : arguments) {
    const Slot argument = retyped(given, statics_.shapeOf(*types[matrices.size() + 1]));
    code_.arguments.push_back({argument.at, argument.type->leafCount});
    matrices.push_back(argument.matrix);
  }
  emit({.action = Action::Call,
        .to = result.at,
        .a = routineFor(function, std::move(matrices)),
        .b = first,
        .c = static_cast<std::uint32_t>(arguments.size()),
        .d = type.leafCount});
  return result;
}

} // namespace passproof::oracle
