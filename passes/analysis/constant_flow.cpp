#include "passproof/passes/analysis/constant_flow.h"

#include "passproof/ir/constants.h"
#include "passproof/ir/control.h"
#include "passproof/passes/fold.h"

namespace passproof::passes {

using ir::Inst;
using ir::Op;

Inst* chosenTarget(const Inst& terminator, const Inst& selector) {
  const auto bits = ir::literalBits(selector);
  if (!bits) {
    const std::vector<Inst*> targets = ir::successors(*terminator.parent());
    return targets.size() == 1 ? targets.front() : nullptr;
  }
  if (terminator.is(Op::If)) return terminator.operand(*bits != 0 ? 1 : 2);
  for (const ir::Case& arm : ir::casesOf(terminator)) {
    if (ir::literalBits(*arm.value) == bits) return arm.target;
  }
  return terminator.operand(2);
}

ConstantFlow::ConstantFlow(const Inst& func) {
  enter(func.firstChild(), func.params().toVector());
  solve();
}

ConstantFlow::ConstantFlow(const Region& loop, ir::InstSpan arguments) : loop_(&loop) {
  enter(loop.opener()->operand(0), arguments);
  solve();
}

Inst* ConstantFlow::simplified(Inst* value) const {
  const auto known = constants_.find(value);
  return known != constants_.end() && known->second != nullptr ? known->second : value;
}

/// A block is scanned whole before those that it dominates, so an operand that has no entry yet
/// comes from outside, and varies.
void ConstantFlow::solve() {
  while (!pendingBlocks_.empty() || !pendingValues_.empty()) {
    if (!pendingValues_.empty()) {
      const Inst* value = pendingValues_.back();
      pendingValues_.pop_back();
      for (Inst* user : value->users()) {
        if (mayRun(user->parent())) visit(user);
      }
      continue;
    }
    const Inst* block = pendingBlocks_.back();
    pendingBlocks_.pop_back();
    if (!scanned_.insert(block).second) continue;
    for (Inst* inst : block->body()) visit(inst);
  }
}

void ConstantFlow::visit(Inst* inst) {
  if (inst->has(ir::Terminator)) visitTerminator(*inst);
  if (inst->has(ir::Pure)) meet(inst, evaluate(*inst));
}

void ConstantFlow::visitTerminator(const Inst& terminator) {
  const bool chooses = terminator.is(Op::If) || terminator.is(Op::Switch);
  const Inst* only =
      chooses ? chosenTarget(terminator, *simplified(terminator.operand(0))) : nullptr;
  std::vector<Inst*> arguments = ir::argumentsOf(terminator);
  for (Inst*& argument : arguments) argument = simplified(argument);
  for (Inst* target : ir::successors(*terminator.parent())) {
    const bool endsIteration =
        loop_ != nullptr && (target == loop_->opener()->operand(0) || !loop_->contains(*target));
    if (!endsIteration && (only == nullptr || only == target)) enter(target, arguments);
  }
}

void ConstantFlow::enter(Inst* block, ir::InstSpan arguments) {
  std::size_t index = 0;
  for (Inst* param : block->params()) meet(param, arguments[index++]);
  pendingBlocks_.push_back(block);
}

void ConstantFlow::meet(Inst* value, Inst* candidate) {
  if (candidate != nullptr && !candidate->has(ir::IsConstant)) candidate = nullptr;
  const auto [entry, isNew] = constants_.try_emplace(value, candidate);
  Inst*& known = entry->second;
  if (isNew || known == nullptr || known == candidate) return;
  // An undefined value may be taken for any constant.
  if (candidate != nullptr && candidate->is(Op::Undef)) return;
  known = known->is(Op::Undef) ? candidate : nullptr;
  pendingValues_.push_back(value);
}

Inst* ConstantFlow::evaluate(const Inst& inst) const {
  std::vector<Inst*> operands = inst.operands();
  for (Inst*& operand : operands) operand = simplified(operand);
  if (inst.is(Op::Select)) {
    if (const auto condition = uniformBits(operands[0])) return operands[*condition != 0 ? 1 : 2];
  }
  return fold(inst.op(), inst.type(), operands);
}

} // namespace passproof::passes
