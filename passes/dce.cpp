#include <cstdint>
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

/// Finds the instructions of each function that its effects and its control flow depend on.
class Needed {
public:
  explicit Needed(const ir::Module& module) : purity_(CallGraph(module)) {}

  void search(const Inst& func) {
    func_ = &func;
    marks_.resize(func.module().idBound());
    // Nothing is visited until all followers are known.
    for (Inst* block : func.children()) {
      for (Inst* inst : block->children()) classify(inst);
    }
    while (!work_.empty()) {
      Inst* inst = work_.back();
      work_.pop_back();
      visit(*inst);
    }
  }

  [[nodiscard]] bool contains(const Inst* inst) const { return marks_[inst->id()].isNeeded; }

private:
  struct Mark {
    bool isNeeded = false;
    /// Counted from 1, as is `previous` below.
    std::uint32_t lastFollower = 0;
  };
  struct Follower {
    Inst* inst;
    std::uint32_t previous;
  };

  void classify(Inst* inst) {
    if (inst->is(Op::Param)) {
      if (inst->parent() == func_->firstChild()) need(inst);
    } else if (inst->has(ir::Terminator)) {
      classifyTerminator(inst);
    } else if (inst->has(ir::Volatile) || inst->has(ir::IsEffect)) {
      need(inst);
    } else if (inst->is(Op::Call)) {
      classifyCall(inst);
    } else if (inst->is(Op::Store)) {
      // Wherever the store stands, any read of its variable may see it, as on a later iteration.
      needWith(localBehind(inst->operand(0)), inst);
    }
  }

  void classifyCall(Inst* call) {
    const Effects effects = purity_.effectsOf(*call);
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
    marks_[terminator->id()].isNeeded = true;
    const std::vector<Inst*> arguments = ir::argumentsOf(*terminator);
    std::size_t index = 0;
    for (Inst* param : terminator->operand(0)->params()) needWith(param, arguments[index++]);
  }

  /// `inst` is needed as soon as `trigger` is; at once if that is null.
  void needWith(const Inst* trigger, Inst* inst) {
    if (trigger == nullptr) {
      need(inst);
    } else {
      std::uint32_t& last = marks_[trigger->id()].lastFollower;
      followers_.push_back({inst, last});
      last = static_cast<std::uint32_t>(followers_.size());
    }
  }

  void need(Inst* inst) {
    if (inst == nullptr || contains(inst) || inst->scope() != func_) return;
    marks_[inst->id()].isNeeded = true;
    work_.push_back(inst);
  }

  void visit(const Inst& inst) {
    need(inst.storedType());
    for (const ir::Use& use : inst.operandUses()) need(use.value());
    for (std::uint32_t at = marks_[inst.id()].lastFollower; at != 0;
         at = followers_[at - 1].previous) {
      need(followers_[at - 1].inst);
    }
  }

  Purity purity_;
  const Inst* func_ = nullptr;
  std::vector<Mark> marks_;
  std::vector<Follower> followers_;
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

Changed eraseDeadInstructions(Inst* func, Needed& needed) {
  needed.search(*func);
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
  Needed needed(module);
  for (Inst* func : module.funcs()) {
    changed |= changedIf(ir::pruneUnreachable(func));
    changed |= eraseDeadInstructions(func, needed);
  }
  changed |= eraseDeadDefinitions(module, Liveness::Entries::LookedUp);
  return changed;
}

} // namespace passproof::passes
