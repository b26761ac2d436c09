#include <unordered_set>

#include "passproof/ir/analysis/dominators.h"
#include "passproof/ir/analysis/structure.h"
#include "passproof/ir/verify/rules.h"
#include "passproof/ir/walk.h"
#include "passproof/ir/watch.h"

namespace passproof::ir::rules {
namespace {

class DominanceCheck {
public:
  explicit DominanceCheck(const Inst& func) : func_(&func), dominators_(func) {}

  void run() {
    for (const Inst* block : dominators_.order()) {
      // A parameter's type cannot mention the other parameters: they are all bound at once.
      for (const Inst* param : block->params()) check(*param);
      for (const Inst* param : block->params()) defined_.insert(param);
      for (const Inst* inst : block->body()) {
        check(*inst);
        defined_.insert(inst);
      }
    }
  }

private:
  void check(const Inst& user) {
    checkOperand(user, user.storedType());
    for (const Use& use : user.operandUses()) checkOperand(user, use.value());
  }

  void checkOperand(const Inst& user, const Inst* value) {
    Watch::count();
    if (value == nullptr || value->is(Op::Block) || value->scope() != func_) return;
    if (value->has(Hoistable)) {
      for (const Inst* part : realOperands(*value)) checkOperand(user, part);
    } else if (!defined_.contains(value) ||
               (value->parent() != user.parent() &&
                !dominators_.dominates(value->parent(), user.parent()))) {
      report(user, quote(value) + " does not dominate this use");
    }
  }

  const Inst* func_;
  Dominators dominators_;
  std::unordered_set<const Inst*> defined_;
};

} // namespace

void checkControlFlow(const Inst& func) {
  const Structure throwsUnlessStructured(func);
  DominanceCheck(func).run();
}

} // namespace passproof::ir::rules
