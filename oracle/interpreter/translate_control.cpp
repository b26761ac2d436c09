// Translates terminators and calls.

#include <algorithm>
#include <utility>
#include <vector>

#include "passproof/ir/constants.h"
#include "passproof/ir/op_groups.h"
#include "passproof/oracle/interpreter/emit_leaves.h"
#include "passproof/oracle/interpreter/translate.h"

namespace passproof::oracle {
namespace {

using ir::Inst;
using ir::Op;

void translateBranch(Scope& scope, Blocks& blocks, const Inst& inst, std::size_t firstArgument) {
  Emitter& out = scope.emitter();
  const Inst& target = *inst.operand(0);
  std::vector<Slot> arguments;
  for (const ir::Use& use : inst.operandUses().subspan(firstArgument)) {
    arguments.push_back(scope.operand(*use.value()));
  }
  blocks.reach(target);
  // The parameters change all at once, so an argument in the cells of an earlier one is saved. One
  // of a run-time type needs cells that nothing else writes.
  std::uint32_t low = UINT32_MAX;
  std::uint32_t high = 0;
  auto argument = arguments.begin();
  for (const Inst* parameter : target.params()) {
    const Slot& slot = scope.slotOf(*parameter);
    if (slot.type == nullptr || (argument->at >= low && argument->at < high)) {
      *argument = out.copyOf(*argument);
    }
    low = std::min(low, slot.at);
    high = std::max(high, slot.at + (slot.type != nullptr ? slot.type->leafCount : 1));
    ++argument;
  }
  argument = arguments.begin();
  for (const Inst* parameter : target.params()) scope.assign(scope.slotOf(*parameter), *argument++);
  blocks.link(out.emit({.action = Action::Jump}), &Step::to, target);
}

void translateLoop(Scope& scope, Blocks& blocks, const Inst& inst) {
  Label& header = scope.labelOf(*inst.operand(0));
  auto& loops = scope.emitter().code().loops;
  header.loop = 1 + loops.try_emplace(inst.operand(0), lowHalf(loops.size())).first->second;
  scope.emitter().emit({.action = Action::EnterLoop, .a = header.loop - 1});
  translateBranch(scope, blocks, inst, 3);
}

void translateIf(Scope& scope, Blocks& blocks, const Inst& inst) {
  const Slot condition = emitProbe(scope.emitter(), inst, scope.operand(inst, 0));
  const std::uint32_t step = scope.emitter().emit({.action = Action::Branch, .a = condition.at});
  blocks.link(step, &Step::b, *inst.operand(2));
  blocks.link(step, &Step::to, *inst.operand(1));
}

void translateSwitch(Scope& scope, Blocks& blocks, const Inst& inst) {
  Emitter& out = scope.emitter();
  constexpr std::size_t kFirstCase = 3;
  const auto cases = static_cast<std::uint32_t>((inst.operandCount() - kFirstCase) / 2);
  out.emit({.action = Action::Switch, .a = scope.operand(inst, 0).at, .b = cases});
  for (std::size_t index = kFirstCase; index < inst.operandCount(); index += 2) {
    const std::uint64_t value = ir::knownBits(*inst.operand(index));
    blocks.link(out.emit({.action = Action::Jump, .a = lowHalf(value), .b = highHalf(value)}),
                &Step::to, *inst.operand(index + 1));
  }
  blocks.link(out.emit({.action = Action::Jump}), &Step::to, *inst.operand(2));
}

void translateReturn(Scope& scope, const Inst& inst) {
  const Slot result = inst.operandCount() != 0 ? scope.operand(inst, 0) : Slot{};
  const std::uint32_t leaves = result.type != nullptr ? result.type->leafCount : 0;
  scope.emitter().emit({.action = Action::Return, .a = result.at, .c = leaves});
}

} // namespace

void translateTerminator(Scope& scope, Blocks& blocks, const Inst& inst) {
  if (!inst.is(Op::If)) emitProbe(scope.emitter(), inst, {});
  switch (static_cast<ir::ControlOp>(inst.op())) {
  case ir::ControlOp::Br: translateBranch(scope, blocks, inst, 1); break;
  case ir::ControlOp::If: translateIf(scope, blocks, inst); break;
  case ir::ControlOp::Loop: translateLoop(scope, blocks, inst); break;
  case ir::ControlOp::Switch: translateSwitch(scope, blocks, inst); break;
  case ir::ControlOp::Return: translateReturn(scope, inst); break;
  case ir::ControlOp::Unreachable: throw AlwaysTraps{TrapCause::Unreachable};
  }
}

Slot translateCall(Scope& scope, const Inst& inst, const Type& type) {
  const Static* function = scope.statics().evaluate(*inst.operand(0), scope.environment());
  if (function == nullptr || !function->is(Op::Func)) throw AlwaysTraps{TrapCause::MissingValue};
  std::vector<Slot> arguments;
  arguments.reserve(inst.operandCount());
  for (const ir::Use& use : inst.operandUses().subspan(1)) {
    arguments.push_back(scope.operand(*use.value()));
  }
  return translateCall(scope, *function, arguments, type);
}

Slot translateCall(Scope& scope, const Static& function, std::span<const Slot> arguments,
                   const Type& type) {
  Emitter& out = scope.emitter();
  const Type* signature = scope.statics().typeOfStatic(function);
  if (signature == nullptr) throw AlwaysTraps{TrapCause::MissingValue};
  // A lookup through an id hides the conforming type, so the verifier cannot have seen this.
  const auto types = signature->identity->operands;
  if (types.size() != arguments.size() + 1) throw ir::Unsupported("a call with too few arguments");
  const Slot result = retyped(out.fresh(scope.statics().shapeOf(*types[0])), type);
  const auto first = static_cast<std::uint32_t>(out.code().arguments.size());
  std::vector<MatrixLayout> matrices;
  matrices.reserve(arguments.size());
  for (const Slot& given : arguments) {
    const Slot argument = retyped(given, scope.statics().shapeOf(*types[matrices.size() + 1]));
    out.code().arguments.push_back({argument.at, argument.type->leafCount});
    matrices.push_back(argument.matrix);
  }
  out.emit({.action = Action::Call,
            .to = result.at,
            .a = scope.routines().routineFor(function, std::move(matrices)),
            .b = first,
            .c = static_cast<std::uint32_t>(arguments.size()),
            .d = type.leafCount});
  return result;
}

} // namespace passproof::oracle
