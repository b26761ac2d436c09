#include "passproof/fuzz/languages/ir/edits/transformations.h"
#include "passproof/ir/walk.h"

namespace passproof::fuzz::ir_edits {
namespace {

using ir::Inst;
using ir::Op;

/// Whether it stays for as long as its parent does, used or not.
bool belongsToParent(const Inst& inst) {
  return inst.has(ir::NoResult) || inst.has(ir::IsEffect) || inst.is(Op::Call) ||
         inst.is(Op::Block) || inst.is(Op::Param) || inst.is(Op::Field) ||
         inst.is(Op::Requirement) || inst.is(Op::Entry) || isRoot(inst);
}

} // namespace

bool isRoot(const Inst& inst) {
  return inst.decoration(Op::EntryPoint) != nullptr || inst.decoration(Op::Export) != nullptr;
}

std::vector<bool> findUnused(const ir::Module& module) {
  std::vector<bool> unused(module.idBound());
  for (const Inst* inst : ir::descendants(*module.root())) unused[inst->id()] = !inst->isUsed();
  return unused;
}

void sweep(ir::Module& module, const std::vector<bool>& spared) {
  std::vector<bool> live(module.idBound());
  std::vector<const Inst*> pending;
  const auto need = [&](const Inst* inst) {
    if (inst == nullptr || live[inst->id()]) return;
    live[inst->id()] = true;
    pending.push_back(inst);
  };
  need(module.root());
  while (!pending.empty()) {
    const Inst* inst = pending.back();
    pending.pop_back();
    need(inst->parent());
    need(inst->storedType());
    for (const ir::Use& use : inst->operandUses()) need(use.value());
    for (const Inst* decoration : inst->decorations()) need(decoration);
    for (const Inst* child : inst->children()) {
      if (belongsToParent(*child) || (child->id() < spared.size() && spared[child->id()])) {
        need(child);
      }
    }
  }
  std::vector<Inst*> dead = ir::descendants(*module.root());
  std::erase_if(dead, [&](const Inst* inst) { return live[inst->id()]; });
  module.eraseAll(dead);
}

} // namespace passproof::fuzz::ir_edits
