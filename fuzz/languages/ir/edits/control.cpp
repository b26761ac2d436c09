// Transformations of control flow.

#include <algorithm>

#include "passproof/fuzz/languages/ir/edits/transformations.h"
#include "passproof/ir/analysis/dominators.h"
#include "passproof/ir/clone.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/control.h"
#include "passproof/ir/types.h"

namespace passproof::fuzz::ir_edits {
namespace {

using ir::Inst;
using ir::Op;

/// Erases the blocks that an edit has cut off. What the rest took from them becomes zero.
void dropCutOffBlocks(Inst* func) {
  const ir::Dominators dominators(*func);
  for (const Inst* block : func->children()) {
    if (dominators.isReachable(block)) continue;
    for (Inst* inst : block->children()) {
      const std::vector<Inst*> users = ir::realUsers(*inst);
      const auto survives = [&](const Inst* user) {
        return dominators.isReachable(user->parent());
      };
      if (std::none_of(users.begin(), users.end(), survives)) continue;
      const std::vector<Inst*> needs = ir::realOperands(*inst->type());
      const auto isLocal = [](const Inst* value) { return value->parent()->is(Op::Block); };
      if (!canBeConstant(*inst) || std::any_of(needs.begin(), needs.end(), isLocal)) {
        throw ir::Error("a value that is cut off has no stand-in");
      }
      func->module().replaceUses(inst, zeroOf(inst->type()));
    }
  }
  ir::pruneUnreachable(func);
}

void jump(Inst& terminator, Inst* target) {
  std::vector<Inst*> arguments;
  for (const Inst* param : target->params()) arguments.push_back(zeroOf(param->type()));
  if (terminator.is(Op::Loop) && target == terminator.operand(0)) {
    arguments = ir::argumentsOf(terminator);
  }
  ir::Builder(ir::before(&terminator)).br(target, arguments);
  terminator.module().erase(&terminator);
}

void replaceByJump(Inst& terminator, Inst* target) {
  Inst* func = terminator.parent()->parent();
  jump(terminator, target);
  dropCutOffBlocks(func);
}

/// Makes each `if` that leaves a loop directly go the other way.
void dropExitTests(const Inst& loop) {
  Inst* merge = ir::mergeOf(loop);
  for (const Inst* source : ir::predecessors(*merge)) {
    Inst* test = ir::terminatorOf(*source);
    if (!test->is(Op::If)) continue;
    const std::vector<Inst*> ways = ir::successors(*source);
    jump(*test, ways.front() == merge ? ways.back() : ways.front());
  }
}

/// A loop's body is run once.
void takeBranch(Inst& terminator, std::size_t choice) {
  Inst* target = ir::successors(*terminator.parent())[choice];
  if (terminator.is(Op::Loop)) {
    dropExitTests(terminator);
    for (const Inst* source : ir::predecessors(*target)) {
      if (source != terminator.parent()) jump(*ir::terminatorOf(*source), ir::mergeOf(terminator));
    }
  }
  replaceByJump(terminator, target);
}

void returnAt(Inst& terminator) {
  Inst* func = terminator.parent()->parent();
  Inst* result = ir::resultOf(func->type());
  ir::Builder(ir::before(&terminator)).ret(result->is(Op::VoidType) ? nullptr : zeroOf(result));
  func->module().erase(&terminator);
  dropCutOffBlocks(func);
}

void emptyFunction(Inst& func, std::size_t /*choice*/) {
  Inst* entry = func.firstChild();
  std::vector<Inst*> doomed = entry->body().toVector();
  for (Inst* block = entry->next(); block != nullptr; block = block->next())
    doomed.push_back(block);
  func.module().eraseAll(doomed);
  returnAt(*ir::Builder(ir::atEnd(entry)).unreachable());
}

bool leadsToOwnBlock(const Inst& inst) {
  return inst.is(Op::Br) && inst.operand(0) != inst.parent() &&
         inst.operand(0)->uses().toVector().size() == 1;
}

void joinBlocks(Inst& branch, std::size_t /*choice*/) {
  ir::Module& module = branch.module();
  Inst* target = branch.operand(0);
  std::size_t index = 1;
  for (Inst* param : target->params()) module.replaceUses(param, branch.operand(index++));
  for (Inst* inst : target->body().toVector()) inst->moveTo(ir::before(&branch));
  module.eraseAll({&branch, target});
}

bool isOnlyCall(const Inst& inst) {
  if (!inst.is(Op::Call)) return false;
  const Inst* callee = inst.operand(0);
  return callee->is(Op::Func) && callee != inst.scope() && !isRoot(*callee) &&
         ir::realUsers(*callee).size() == 1;
}

/// Returns leave a switch with no cases, which `kTakeBranch` removes where there is just one.
void inlineCall(Inst& call, std::size_t /*choice*/) {
  ir::Module& module = call.module();
  Inst* callee = call.operand(0);
  Inst* caller = call.parent();
  Inst* rest = ir::splitBlock(call.next());
  if (!call.type()->is(Op::VoidType)) module.replaceUses(&call, ir::addParam(rest, call.type()));
  ir::Cloner cloner(module);
  std::size_t index = 1;
  for (const Inst* param : callee->params()) cloner.map(param, call.operand(index++));
  const std::vector<Inst*> blocks =
      cloner.cloneAll(callee->children().toVector(), ir::before(rest));
  for (const Inst* block : blocks) {
    Inst* last = ir::terminatorOf(*block);
    if (!last->is(Op::Return)) continue;
    ir::Builder(ir::before(last)).br(rest, last->operands());
    module.erase(last);
  }
  ir::Builder(ir::atEnd(caller)).switchOn(ir::u32Const(module, 0), rest, blocks[0], {});
  if (call.isUsed()) throw ir::Error("the result of a void call is used");
  module.erase(&call);
  if (!callee->isUsed()) module.erase(callee);
}

} // namespace

const Transformation kEmptyFunction = {
    .offers = [](Inst& inst) -> std::size_t {
      return inst.is(Op::Func) && !isRoot(inst) && inst.firstChild() != nullptr ? 1 : 0;
    },
    .apply = emptyFunction,
    .inBulk = true};

const Transformation kSkipConstruct = {
    .offers = [](Inst& inst) -> std::size_t { return ir::mergeOf(inst) != nullptr ? 1 : 0; },
    .apply = [](Inst& inst, std::size_t) { replaceByJump(inst, ir::mergeOf(inst)); },
    .inBulk = true};

const Transformation kTakeBranch = {.offers =
                                        [](Inst& inst) {
                                          return ir::mergeOf(inst) != nullptr
                                                     ? ir::successors(*inst.parent()).size()
                                                     : 0;
                                        },
                                    .apply = takeBranch};

const Transformation kReturnEarly = {.offers = [](Inst& inst) -> std::size_t {
                                       return inst.has(ir::Terminator) && !inst.is(Op::Return) ? 1
                                                                                               : 0;
                                     },
                                     .apply = [](Inst& inst, std::size_t) { returnAt(inst); }};

const Transformation kDropCase = {
    .offers = [](Inst& inst) { return inst.is(Op::Switch) ? ir::casesOf(inst).size() : 0; },
    .apply =
        [](Inst& inst, std::size_t choice) {
          std::vector<Inst*> operands = inst.operands();
          const auto first = operands.begin() + static_cast<std::ptrdiff_t>(3 + (2 * choice));
          operands.erase(first, first + 2);
          inst.setOperands(operands);
          dropCutOffBlocks(inst.parent()->parent());
        }};

const Transformation kJoinBlocks = {
    .offers = [](Inst& inst) -> std::size_t { return leadsToOwnBlock(inst) ? 1 : 0; },
    .apply = joinBlocks,
    .inBulk = true};

const Transformation kInlineCall = {
    .offers = [](Inst& inst) -> std::size_t { return isOnlyCall(inst) ? 1 : 0; },
    .apply = inlineCall};

} // namespace passproof::fuzz::ir_edits
