#include "passproof/ir/slang/out/effects.h"

#include <algorithm>

#include "passproof/ir/generics.h"
#include "passproof/ir/slang/out/forms.h"
#include "passproof/ir/walk.h"

namespace passproof::ir::slang::out {
namespace {

std::uint32_t rootId(const Inst* pointer) {
  while (pointer->is(Op::Address)) pointer = pointer->operand(0);
  return pointer->id();
}

bool overlap(const std::set<std::uint32_t>& left, const std::set<std::uint32_t>& right) {
  return std::ranges::any_of(left, [&](std::uint32_t id) { return right.contains(id); });
}

std::vector<std::uint32_t> passedRoots(const Inst& call) {
  std::vector<std::uint32_t> roots;
  for (const Inst* argument : call.operands(1)) {
    if (argument->type()->is(Op::PtrType)) roots.push_back(rootId(argument));
  }
  return roots;
}

} // namespace

void Effects::add(const Effects& other) {
  reads.insert(other.reads.begin(), other.reads.end());
  writes.insert(other.writes.begin(), other.writes.end());
  opens = opens || other.opens;
}

bool Effects::conflictsWith(const Effects& other) const {
  return overlap(writes, other.reads) || overlap(writes, other.writes) ||
         overlap(reads, other.writes);
}

EffectFinder::EffectFinder(const Module& module) {
  const std::vector<Inst*> insts = descendants(*module.root());
  const auto isLocal = [&](std::uint32_t id) { return !module.byId(id)->is(Op::Global); };
  for (bool changed = true; changed;) {
    const std::map<std::uint32_t, Effects> known = summaries_;
    for (const Inst* inst : insts) {
      if (inst->is(Op::Entry) && inst->operand(1)->type()->is(Op::FuncType)) {
        const Effects effects = ofCallee(inst->operand(1));
        summaries_[inst->operand(0)->id()].add(effects);
      } else if (inst->is(Op::Load) || inst->is(Op::Store) || inst->is(Op::Call)) {
        Effects effects = of(*inst);
        std::erase_if(effects.reads, isLocal);
        std::erase_if(effects.writes, isLocal);
        summaries_[inst->scope()->id()].add(effects);
      }
    }
    changed = summaries_ != known;
  }
}

Effects EffectFinder::ofCallee(Inst* callee) const {
  const Inst* subject = callee->is(Op::Lookup) ? callee->operand(1) : instanceOf(callee).definition;
  if (subject != nullptr && subject->is(Op::Lookup)) subject = subject->operand(1);
  if (subject == nullptr || (!subject->is(Op::Key) && !subject->is(Op::Func))) {
    refuse("a function as a value", callee);
  }
  const auto found = summaries_.find(subject->id());
  return found != summaries_.end() ? found->second : Effects{};
}

Effects EffectFinder::of(const Inst& inst) const {
  if (inst.is(Op::Load)) return {.reads = {rootId(inst.operand(0))}};
  if (inst.is(Op::Store)) return {.writes = {rootId(inst.operand(0))}};
  if (!inst.is(Op::Call)) return {};
  Effects effects = ofCallee(inst.operand(0));
  for (const std::uint32_t root : passedRoots(inst)) effects.writes.insert(root);
  return effects;
}

void EffectFinder::requireNoAliasing(const Inst& call) const {
  Effects reached = ofCallee(call.operand(0));
  for (const std::uint32_t root : passedRoots(call)) {
    if (reached.reads.contains(root) || !reached.writes.insert(root).second) {
      refuse("a pointer argument that the callee can also reach another way", &call);
    }
  }
}

} // namespace passproof::ir::slang::out
