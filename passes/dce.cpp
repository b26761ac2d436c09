#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "passproof/ir/control.h"
#include "passproof/passes/analysis/aliases.h"
#include "passproof/passes/analysis/effects.h"
#include "passproof/passes/pass.h"
#include "passproof/passes/support/liveness.h"

namespace passproof::passes {
namespace {

using ir::Inst;
using ir::Op;

/// The local variable that `pointer` points into, or null if it comes from outside the function.
Inst* localBehind(Inst* pointer) {
  Inst* root = rootOf(pointer);
  return root->is(Op::Var) ? root : nullptr;
}

/// Finds the instructions of a function that its effects and its control flow depend on.
class Needed {
public:
  Needed(const Inst& func, const Purity& purity) : func_(&func), purity_(&purity) {
    for (Inst* block : func.children()) {
      for (Inst* inst : block->children()) classify(inst);
    }
    while (!work_.empty()) {
      Inst* inst = work_.back();
      work_.pop_back();
      visit(*inst);
    }
  }

  [[nodiscard]] bool contains(const Inst* inst) const { return needed_.contains(inst); }

private:
  void classify(Inst* inst) {
    if (inst->is(Op::Param)) {
      if (inst->parent() == func_->firstChild()) need(inst);
    } else if (inst->has(ir::Terminator)) {
      classifyTerminator(inst);
    } else if (inst->has(ir::Volatile)) {
      need(inst);
    } else if (inst->is(Op::Call)) {
      classifyCall(inst);
    } else if (inst->is(Op::Store)) {
      // Wherever the store stands, any read of its variable may see it, as on a later iteration.
      needWith(localBehind(inst->operand(0)), inst);
    }
  }

  void classifyCall(Inst* call) {
    const Effects effects = purity_->effectsOf(*call);
    if (effects.isVolatile || (effects.writes & ~spaceBit(ir::Space::Function)) != 0) need(call);
    if (effects.writes == 0) return;
    for (Inst* argument : call->operands(1)) {
      if (isPointer(*argument)) needWith(localBehind(argument), call);
    }
  }

  void classifyTerminator(Inst* terminator) {
    if (!terminator->is(Op::Br) && !terminator->is(Op::Loop)) {
      need(terminator);
      return;
    }
    needed_.insert(terminator);
    const std::vector<Inst*> arguments = ir::argumentsOf(*terminator);
    std::size_t index = 0;
    for (Inst* param : terminator->operand(0)->params()) needWith(param, arguments[index++]);
  }

  /// `inst` is needed as soon as `trigger` is; at once if that is null.
  void needWith(const Inst* trigger, Inst* inst) {
    if (trigger == nullptr) {
      need(inst);
    } else {
      followers_[trigger].push_back(inst);
    }
  }

  void need(Inst* inst) {
    if (inst == nullptr || inst->scope() != func_) return;
    if (needed_.insert(inst).second) work_.push_back(inst);
  }

  void visit(const Inst& inst) {
    need(inst.storedType());
    for (const ir::Use& use : inst.operandUses()) need(use.value());
    if (const auto followers = followers_.extract(&inst)) {
      for (Inst* follower : followers.mapped()) need(follower);
    }
  }

  const Inst* func_;
  const Purity* purity_;
  std::unordered_set<const Inst*> needed_;
  std::unordered_map<const Inst*, std::vector<Inst*>> followers_;
  std::vector<Inst*> work_;
};

void dropDeadArguments(Inst* terminator, const Needed& needed) {
  const std::vector<Inst*> arguments = ir::argumentsOf(*terminator);
  if (arguments.empty()) return;
  std::vector<Inst*> kept;
  std::size_t index = 0;
  for (const Inst* param : terminator->operand(0)->params()) {
    if (needed.contains(param)) kept.push_back(arguments[index]);
    ++index;
  }
  if (kept.size() != arguments.size()) ir::setArguments(terminator, kept);
}

Changed eraseDeadInstructions(Inst* func, const Purity& purity) {
  const Needed needed(*func, purity);
  std::vector<Inst*> dead;
  for (const Inst* block : func->children()) {
    dropDeadArguments(ir::terminatorOf(*block), needed);
    for (Inst* inst : block->children()) {
      if (!needed.contains(inst)) dead.push_back(inst);
    }
  }
  func->module().eraseAll(dead);
  return changedIf(!dead.empty());
}

} // namespace

/// Removes what no effect depends on: blocks that cannot run, instructions and block parameters
/// (also in cycles), variables that are only written, calls that write nothing else, and
/// definitions that nothing external leads to. A key that is never looked up goes from every
/// interface and table at once, so they still match. Dropping an instruction that might trap only
/// makes the program more defined.
Changed eliminateDeadCode(ir::Module& module) {
  Changed changed = Changed::No;
  const Purity purity{CallGraph(module)};
  for (Inst* func : module.funcs()) {
    changed |= changedIf(ir::pruneUnreachable(func));
    changed |= eraseDeadInstructions(func, purity);
  }
  changed |= eraseDeadDefinitions(module, Liveness::Entries::LookedUp);
  return changed;
}

} // namespace passproof::passes
