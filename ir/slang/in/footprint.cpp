#include "passproof/ir/slang/in/footprint.h"

#include <algorithm>
#include <unordered_set>
#include <vector>

#include "passproof/ir/outside/operation.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"

namespace passproof::ir::slang::in {

bool reaches(const Inst& func, Budget& budget, const std::function<bool(const Inst&)>& matches) {
  std::vector<const Inst*> pending{&func};
  std::unordered_set<const Inst*> seen{&func};
  while (!pending.empty()) {
    const std::vector<Inst*> insts = descendants(*pending.back());
    pending.pop_back();
    budget.spend(insts.size() / 16);
    for (const Inst* inst : insts) {
      if (matches(*inst)) return true;
      if (inst->is(Op::Call) && seen.insert(inst->operand(0)).second)
        pending.push_back(inst->operand(0));
    }
  }
  return false;
}

bool Footprint::Memory::meets(const Memory& other) const {
  if (globals.empty() || other.globals.empty()) return false;
  return globals.contains(nullptr) || other.globals.contains(nullptr) ||
         std::ranges::any_of(globals, [&](const Inst* one) { return other.globals.contains(one); });
}

Footprint footprintOf(const Inst& func, Budget& budget) {
  Footprint footprint;
  reaches(func, budget, [&](const Inst& inst) {
    if (inst.is(Op::Observe)) footprint.reads.globals.insert(inst.module().root());
    if (inst.is(Op::Effect) && !std::holds_alternative<outside::Promise>(
                                   outside::parse(inst.operand(0)->name()).operation)) {
      footprint.hasOtherEffects = true;
      footprint.writes.globals.insert(inst.module().root());
    }
    if (!inst.is(Op::Load) && !inst.is(Op::Store) && !inst.is(Op::Atomic)) return false;
    const Inst* root = inst.operand(inst.is(Op::Atomic) ? 1 : 0);
    if (spaceOf(root->type()) == Space::Function) return false;
    while (root->is(Op::Address)) root = root->operand(0);
    if (!root->is(Op::Global)) root = nullptr;
    if (!inst.is(Op::Store)) footprint.reads.globals.insert(root);
    if (!inst.is(Op::Load)) footprint.writes.globals.insert(root);
    footprint.hasOtherEffects = footprint.hasOtherEffects || inst.is(Op::Atomic);
    return false;
  });
  return footprint;
}

} // namespace passproof::ir::slang::in
