#include "passproof/oracle/prover/outline/locals.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "passproof/ir/analysis/dominators.h"
#include "passproof/ir/builder.h"
#include "passproof/ir/clone.h"
#include "passproof/ir/control.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"
#include "passproof/oracle/prover/terms/give_up.h"

namespace passproof::oracle::prover {
namespace {

using ir::Inst;
using ir::Op;

/// What a function does with one variable.
class Uses {
public:
  explicit Uses(const Inst& variable) : variable_(variable) { add(variable); }

  /// The nearest block that dominates them all. Null if there is none, or a pointer gets away.
  [[nodiscard]] Inst* commonBlock(const ir::Dominators& dominators) const {
    Inst* common = nullptr;
    for (Inst* block : blocks_) {
      if (escapes_ || !dominators.isReachable(block)) return nullptr;
      if (common == nullptr) common = block;
      while (!dominators.dominates(common, block)) common = dominators.immediate(common);
    }
    return common;
  }

  /// Whether a way from the start of `first` reads the variable before it sets all of it.
  [[nodiscard]] bool isLiveAt(Inst* first) const {
    std::vector<Inst*> pending{first};
    std::unordered_set<const Inst*> seen{first};
    while (!pending.empty()) {
      Inst* block = pending.back();
      pending.pop_back();
      if (const Inst* access = blocks_.contains(block) ? firstAccessIn(*block) : nullptr) {
        if (reads_.contains(access)) return true;
        continue;
      }
      for (Inst* next : ir::successors(*block)) {
        if (seen.insert(next).second) pending.push_back(next);
      }
    }
    return false;
  }

private:
  void add(const Inst& pointer) {
    for (Inst* user : pointer.users()) {
      blocks_.insert(user->parent());
      if (user->is(Op::Address)) {
        add(*user);
      } else if (user->is(Op::Load) || (user->is(Op::Call) && !user->type()->is(Op::PtrType))) {
        reads_.insert(user);
      } else if (!user->is(Op::Store)) {
        escapes_ = true;
      }
    }
  }

  [[nodiscard]] const Inst* firstAccessIn(const Inst& block) const {
    for (const Inst* inst : block.children()) {
      if (reads_.contains(inst) || (inst->is(Op::Store) && inst->operand(0) == &variable_))
        return inst;
    }
    return nullptr;
  }

  const Inst& variable_;
  std::unordered_set<Inst*> blocks_;
  std::unordered_set<const Inst*> reads_;
  bool escapes_ = false;
};

class Keeper {
public:
  explicit Keeper(const std::function<bool(Inst*)>& keeps) : keeps_(keeps) {}

  void visitCallees(Inst& caller, unsigned depth) {
    for (Inst* call : ir::descendants(caller)) {
      if (!call->is(Op::Call) || !hasAny(*call->operand(0))) continue;
      if (depth == kDeepestCall || ++copies_ > kMostCopies)
        throw GiveUp(Reason::WorkLimit, "too many calls");
      Inst* copy =
          ir::Cloner(caller.module()).clone(*call->operand(0), ir::atEnd(caller.module().root()));
      call->setOperand(0, copy);
      for (Inst* variable : copy->firstChild()->children().toVector()) {
        if (isKept(*variable)) makeGlobal(variable);
      }
      visitCallees(*copy, depth + 1);
    }
  }

private:
  static constexpr unsigned kDeepestCall = 32;
  static constexpr unsigned kMostCopies = 256;

  [[nodiscard]] bool isKept(const Inst& inst) const {
    return inst.is(Op::Var) && inst.operandCount() == 0 && keeps_(ir::pointeeOf(inst.type()));
  }

  bool hasAny(const Inst& func) {
    if (const auto [known, isNew] = hasAny_.try_emplace(&func); !isNew) return known->second;
    return hasAny_[&func] = std::ranges::any_of(ir::descendants(func), [this](const Inst* inst) {
             return isKept(*inst) || (inst->is(Op::Call) && hasAny(*inst->operand(0)));
           });
  }

  /// It keeps its type, which only the verifier would mind.
  static void makeGlobal(Inst* variable) {
    variable->module().replace(
        variable, ir::makeGlobal(variable->module(), variable->name(), variable->type()));
  }

  const std::function<bool(Inst*)>& keeps_;
  std::unordered_map<const Inst*, bool> hasAny_;
  unsigned copies_ = 0;
};

} // namespace

void keepBetweenCalls(Inst& entry, const std::function<bool(Inst*)>& keeps) {
  Keeper(keeps).visitCallees(entry, 0);
}

void sinkVariables(ir::Module& module) {
  for (Inst* func : module.funcs()) {
    const auto opensLoop = [](const Inst* block) { return block->lastChild()->is(Op::Loop); };
    if (std::ranges::none_of(func->children(), opensLoop)) continue;
    const ir::Dominators dominators(*func);
    for (Inst* variable : func->firstChild()->children().toVector()) {
      if (!variable->is(Op::Var)) continue;
      const Uses uses(*variable);
      Inst* block = uses.commonBlock(dominators);
      if (block == nullptr || block == func->firstChild() || uses.isLiveAt(block)) continue;
      variable->moveTo(ir::before(*block->body().begin()));
    }
  }
}

} // namespace passproof::oracle::prover
