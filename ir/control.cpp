#include "passproof/ir/control.h"

#include <algorithm>
#include <unordered_set>

#include "passproof/ir/analysis/dominators.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/op_groups.h"
#include "passproof/ir/walk.h"

namespace passproof::ir {
namespace {

std::size_t firstArgument(const Inst& terminator) {
  if (terminator.is(Op::Br)) return 1;
  return terminator.is(Op::Loop) ? 3 : terminator.operandCount();
}

/// An unreachable block that a reachable construct names.
struct DeadLabel {
  Inst* block;
  /// For a continue block, its loop's header.
  Inst* header;
};

bool isBare(const DeadLabel& label) {
  const Inst* only = label.block->firstChild();
  if (label.header == nullptr) return only->is(Op::Unreachable);
  if (!only->is(Op::Br) || only->operand(0) != label.header) return false;
  const std::vector<Inst*> arguments = argumentsOf(*only);
  return std::all_of(arguments.begin(), arguments.end(),
                     [](const Inst* argument) { return argument->is(Op::Undef); });
}

void finishBare(const DeadLabel& label) {
  Builder builder(atEnd(label.block));
  if (label.header == nullptr) {
    builder.unreachable();
    return;
  }
  std::vector<Inst*> arguments;
  for (const Inst* param : label.header->params()) arguments.push_back(undefConst(param->type()));
  builder.br(label.header, arguments);
}

} // namespace

Inst* terminatorOf(const Inst& block) {
  Inst* last = block.lastChild();
  return last != nullptr && last->has(Terminator) ? last : nullptr;
}

Inst* mergeOf(const Inst& terminator) {
  if (terminator.is(Op::If)) return terminator.operand(3);
  return terminator.is(Op::Loop) || terminator.is(Op::Switch) ? terminator.operand(1) : nullptr;
}

Inst* continueOf(const Inst& loop) {
  return loop.is(Op::Loop) ? loop.operand(2) : nullptr;
}

std::vector<Case> casesOf(const Inst& switchInst) {
  std::vector<Case> cases;
  for (std::size_t index = 3; index + 1 < switchInst.operandCount(); index += 2) {
    cases.push_back({switchInst.operand(index), switchInst.operand(index + 1)});
  }
  return cases;
}

std::vector<Inst*> argumentsOf(const Inst& terminator) {
  return terminator.operands(firstArgument(terminator));
}

void setArguments(Inst* terminator, InstSpan arguments) {
  PASSPROOF_ASSERT(terminator->is(Op::Br) || terminator->is(Op::Loop) || arguments.empty());
  std::vector<Inst*> operands = terminator->operands();
  operands.resize(firstArgument(*terminator));
  operands.insert(operands.end(), arguments.begin(), arguments.end());
  terminator->setOperands(operands);
}

bool isEdge(const Use& use) {
  if (use.isType()) return false;
  const std::size_t index = use.index();
  switch (static_cast<ControlOp>(use.user()->op())) {
  case ControlOp::Br:
  case ControlOp::Loop: return index == 0;
  case ControlOp::If: return index == 1 || index == 2;
  case ControlOp::Switch: return index >= 2 && index % 2 == 0;
  case ControlOp::Return:
  case ControlOp::Unreachable: break;
  }
  return false;
}

std::vector<Inst*> successors(const Inst& block) {
  std::vector<Inst*> targets;
  const Inst* terminator = terminatorOf(block);
  if (terminator == nullptr) return targets;
  for (const Use& use : terminator->operandUses()) {
    if (isEdge(use) && std::find(targets.begin(), targets.end(), use.value()) == targets.end()) {
      targets.push_back(use.value());
    }
  }
  return targets;
}

std::vector<Inst*> predecessors(const Inst& block) {
  std::vector<Inst*> sources;
  for (const Use* use : block.uses()) {
    if (!isEdge(*use)) continue;
    // A terminator with several edges to this block counts at the first of them.
    const auto earlier = use->user()->operandUses().first(use->index());
    const bool repeats = std::any_of(earlier.begin(), earlier.end(), [&](const Use& other) {
      return other.value() == &block && isEdge(other);
    });
    if (!repeats) sources.push_back(use->user()->parent());
  }
  return sources;
}

void redirectEdges(Inst* terminator, const Inst* from, Inst* to) {
  for (const Use& use : terminator->operandUses()) {
    if (use.value() == from && isEdge(use)) terminator->setOperand(use.index(), to);
  }
}

Inst* splitEdge(Inst* terminator, Inst* target) {
  PASSPROOF_ASSERT(terminator->is(Op::If) || terminator->is(Op::Switch));
  Inst* block = makeBlock(after(terminator->parent()));
  redirectEdges(terminator, target, block);
  Builder(atEnd(block)).br(target);
  return block;
}

Inst* splitBlock(Inst* first) {
  PASSPROOF_ASSERT(!first->is(Op::Param));
  Inst* block = makeBlock(after(first->parent()));
  for (Inst* inst : Chain<Inst>(first).toVector()) inst->moveTo(atEnd(block));
  return block;
}

void eraseBlockParam(Inst* param) {
  std::ptrdiff_t index = 0;
  for (const Inst* earlier = param->previous(); earlier != nullptr; earlier = earlier->previous()) {
    ++index;
  }
  for (const Inst* source : predecessors(*param->parent())) {
    Inst* terminator = terminatorOf(*source);
    std::vector<Inst*> arguments = argumentsOf(*terminator);
    PASSPROOF_ASSERT(index < std::ssize(arguments));
    arguments.erase(arguments.begin() + index);
    setArguments(terminator, arguments);
  }
  param->module().erase(param);
}

bool pruneUnreachable(Inst* func) {
  const std::vector<Inst*> reachable = reachableBlocks(*func);
  std::unordered_set<const Inst*> kept(reachable.begin(), reachable.end());
  std::vector<DeadLabel> labels;
  const auto keep = [&](Inst* block, Inst* header) {
    if (block == nullptr || !kept.insert(block).second) return;
    if (const DeadLabel label{block, header}; !isBare(label)) labels.push_back(label);
  };
  for (const Inst* block : reachable) {
    const Inst& terminator = *terminatorOf(*block);
    keep(mergeOf(terminator), nullptr);
    if (terminator.is(Op::Loop)) keep(continueOf(terminator), terminator.operand(0));
  }

  std::vector<Inst*> dead;
  for (Inst* block : func->children()) {
    if (!kept.contains(block)) dead.push_back(block);
  }
  for (const DeadLabel& label : labels) {
    for (Inst* inst : label.block->children()) dead.push_back(inst);
  }
  func->module().eraseAll(dead);
  for (const DeadLabel& label : labels) finishBare(label);
  return !dead.empty();
}

} // namespace passproof::ir
