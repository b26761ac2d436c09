#include "passproof/passes/support/work_list.h"

#include "passproof/ir/walk.h"
#include "passproof/passes/support/liveness.h"

namespace passproof::passes {

WorkList WorkList::all(const ir::Module& module) {
  return under(*module.root());
}

WorkList WorkList::withOp(const ir::Module& module, ir::Op op) {
  WorkList work(module);
  for (const ir::Inst* inst : ir::descendants(*module.root())) {
    if (inst->is(op)) work.push(*inst);
  }
  return work;
}

WorkList WorkList::under(const ir::Inst& parent) {
  WorkList work(parent.module());
  for (const ir::Inst* inst : ir::descendants(parent)) work.push(*inst);
  return work;
}

WorkList WorkList::live(const ir::Module& module) {
  const Liveness liveness(module, Liveness::Entries::LookedUp);
  WorkList work(module);
  for (const ir::Inst* inst : ir::descendants(*module.root())) {
    if (liveness.contains(*inst)) work.push(*inst);
  }
  return work;
}

void WorkList::push(const ir::Inst& inst) {
  if (waiting_.insert(inst.id()).second) queue_.push_back(inst.id());
}

void WorkList::pushUsers(const ir::Inst& value) {
  for (const ir::Inst* user : ir::realUsers(value)) push(*user);
}

ir::Inst* WorkList::pop() {
  while (!queue_.empty()) {
    const std::uint32_t id = queue_.front();
    queue_.pop_front();
    waiting_.erase(id);
    if (ir::Inst* inst = module_->byId(id)) return inst;
  }
  return nullptr;
}

} // namespace passproof::passes
