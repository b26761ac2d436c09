#include <algorithm>
#include <string>
#include <unordered_map>

#include "passproof/ir/analysis/dominators.h"
#include "passproof/ir/analysis/structure.h"
#include "passproof/ir/control.h"
#include "passproof/ir/outside/sharing.h"
#include "passproof/passes/analysis/footprints.h"
#include "passproof/passes/pass.h"

namespace passproof::passes {
namespace {

using ir::Inst;
using ir::Op;

/// How many other accesses are looked at, at most, to relate two. This keeps the pass linear.
constexpr std::size_t kWindow = 48;

/// Equal for instructions that compute the same from the same operands and memory.
std::u32string keyOf(const Inst& inst) {
  // Overflow under a wrap flag is undefined behaviour, so once either has run they agree.
  const unsigned flags = inst.flags() & ~unsigned{ir::NoSignedWrap | ir::NoUnsignedWrap};
  std::u32string key{static_cast<char32_t>(inst.op()), flags, inst.type()->id()};
  for (const ir::Use& use : inst.operandUses()) key.push_back(use.value()->id());
  if (inst.has(ir::Commutative)) std::sort(key.end() - 2, key.end());
  return key;
}

/// Accesses that are shared in different ways are ordered with different invocations, so neither
/// stands in for the other.
std::u32string loadKeyOf(const Inst& access) {
  const bool isVar = access.is(Op::Var);
  const auto sharing = isVar ? ir::outside::Sharing::Private : ir::outside::sharingOf(access);
  return {static_cast<char32_t>(Op::Load), (isVar ? access : *access.operand(0)).id(),
          static_cast<char32_t>(sharing)};
}

bool isSameAccess(const Inst& left, const Inst& right) {
  return left.operand(0) == right.operand(0) &&
         ir::outside::sharingOf(left) == ir::outside::sharingOf(right);
}

/// Replaces each value, load and call by an equal one that dominates it. Blocks are taken in
/// structured order, so every write on a path between two instructions comes between them, or lies
/// in a loop that starts between them.
class Numbering {
public:
  Numbering(const Footprints& footprints, const ir::Structure& structure, const Inst& func)
      : footprints_(&footprints), structure_(&structure), dominators_(func) {}

  std::vector<Inst*> findRedundant() {
    for (const Inst* block : dominators_.order()) {
      for (Inst* inst : block->body()) visit(inst);
    }
    return redundant_;
  }

private:
  struct Available {
    Inst* value = nullptr;
    const Inst* block = nullptr;
    std::size_t writesBefore = 0;
  };

  void visit(Inst* inst) {
    if (inst->is(Op::Loop)) logWritesOfLoop(*inst);
    logWrite(*inst);
    if (footprints_->effectsOf(*inst).isVolatile) return;
    if (inst->is(Op::Store)) {
      offer(loadKeyOf(*inst), inst->operand(1), *inst);
    } else if (inst->is(Op::Var) && inst->operandCount() == 1) {
      offer(loadKeyOf(*inst), inst->operand(0), *inst);
    } else if (inst->is(Op::Load) && !inst->has(ir::Relaxed)) {
      reuseOrOffer(loadKeyOf(*inst), inst);
    } else if (inst->has(ir::Pure) || isRepeatableCall(*inst)) {
      reuseOrOffer(keyOf(*inst), inst);
    }
  }

  [[nodiscard]] bool isRepeatableCall(const Inst& inst) const {
    return inst.is(Op::Call) && footprints_->effectsOf(inst).writes == 0;
  }

  void logWrite(const Inst& inst) {
    if (Footprint writes = footprints_->writesOf(inst); !writes.isEmpty()) {
      writes_.push_back(std::move(writes));
    }
  }

  void logWritesOfLoop(const Inst& loop) {
    for (const Inst* block : structure_->blocksOf(*structure_->ownerOf(loop.operand(0)))) {
      for (const Inst* inst : block->body()) logWrite(*inst);
    }
  }

  void offer(const std::u32string& key, Inst* value, const Inst& at) {
    available_[key] = {value, at.parent(), writes_.size()};
  }

  void reuseOrOffer(const std::u32string& key, Inst* inst) {
    const auto earlier = available_.find(key);
    if (earlier == available_.end() || !stillHolds(earlier->second, *inst)) {
      offer(key, inst, *inst);
      return;
    }
    inst->module().replaceUses(inst, earlier->second.value);
    redundant_.push_back(inst);
  }

  [[nodiscard]] bool stillHolds(const Available& earlier, const Inst& inst) const {
    if (!dominators_.dominates(earlier.block, inst.parent())) return false;
    const Footprint reads = footprints_->readsOf(inst);
    if (reads.isEmpty()) return true;
    const auto since = std::span(writes_).subspan(earlier.writesBefore);
    return since.size() <= kWindow && std::ranges::none_of(since, [&](const Footprint& writes) {
             return footprints_->mayMeet(writes, reads);
           });
  }

  const Footprints* footprints_;
  const ir::Structure* structure_;
  const ir::Dominators dominators_;
  std::unordered_map<std::u32string, Available> available_;
  std::vector<Footprint> writes_;
  std::vector<Inst*> redundant_;
};

/// Stores that a later one in the same block overwrites before anything can read them.
std::vector<Inst*> findOverwritten(const Footprints& footprints, const ir::Structure& structure) {
  std::vector<Inst*> dead;
  for (const Inst* block : structure.order()) {
    std::vector<Inst*> storedLater;
    for (Inst* inst = block->lastChild(); inst != nullptr; inst = inst->previous()) {
      if (footprints.effectsOf(*inst).isVolatile) {
        storedLater.clear();
      } else if (!inst->is(Op::Store)) {
        const Footprint reads = footprints.readsOf(*inst);
        if (reads.isEmpty()) continue;
        std::erase_if(storedLater, [&](const Inst* store) {
          return footprints.mayMeet(reads, {.pointers = {store->operand(0)}});
        });
      } else if (std::ranges::any_of(
                     storedLater, [&](const Inst* store) { return isSameAccess(*store, *inst); })) {
        dead.push_back(inst);
      } else if (storedLater.size() < kWindow) {
        storedLater.push_back(inst);
      }
    }
  }
  return dead;
}

bool isInLoop(const ir::Construct* construct) {
  while (construct != nullptr && construct->kind != ir::Construct::Kind::Loop) {
    construct = construct->parent;
  }
  return construct != nullptr;
}

/// Stores, and calls whose result is unused, that write only to variables which are never read
/// again.
std::vector<Inst*> findUnread(const Footprints& footprints, const ir::Structure& structure) {
  std::vector<Inst*> dead;
  std::unordered_set<const Inst*> readLater;
  const auto noteReads = [&](const Inst& inst) {
    for (Inst* pointer : footprints.readsOf(inst).pointers) readLater.insert(rootOf(pointer));
  };
  const auto isUnread = [&](Inst* pointer) {
    return rootOf(pointer)->is(Op::Var) && !readLater.contains(rootOf(pointer));
  };
  for (auto block = structure.order().rbegin(); block != structure.order().rend(); ++block) {
    for (Inst* inst = (*block)->lastChild(); inst != nullptr; inst = inst->previous()) {
      const Footprint writes = footprints.writesOf(*inst);
      const bool isDead = (inst->is(Op::Store) || inst->is(Op::Call)) && !inst->isUsed() &&
                          !footprints.effectsOf(*inst).isVolatile && writes.anywhereIn == 0 &&
                          std::ranges::all_of(writes.pointers, isUnread);
      if (isDead) {
        dead.push_back(inst);
      } else {
        noteReads(*inst);
      }
    }
    // A loop lies just before its merge block. Any read in it may come after any write in it.
    const ir::Construct* loop = structure.ownerOf(*block);
    if (loop == nullptr || !loop->terminator->is(Op::Loop) || isInLoop(loop->parent)) continue;
    if (*block != ir::mergeOf(*loop->terminator)) continue;
    for (const Inst* inner : structure.blocksOf(*loop)) {
      for (const Inst* inst : inner->body()) noteReads(*inst);
    }
  }
  return dead;
}

} // namespace

/// Removes work that is done twice, or for nothing. A pure instruction gives way to an equal one
/// that dominates it. So does a load, or a call that writes nothing, when no write in between may
/// touch what it reads; a load may also take its value from a store. A write goes when it is
/// overwritten first, or when its variable is never read again. Volatile accesses all stay. A
/// barrier, an atomic or a collective counts as reading and writing all memory but locals, so no
/// shared access is reused or dropped across one.
Changed removeRedundancy(ir::Module& module) {
  const Footprints footprints(module);
  Changed changed = Changed::No;
  const auto erase = [&](const std::vector<Inst*>& insts) {
    module.eraseAll(insts);
    changed |= changedIf(!insts.empty());
  };
  for (const Inst* func : module.funcs()) {
    const ir::Structure structure(*func);
    erase(Numbering(footprints, structure, *func).findRedundant());
    erase(findOverwritten(footprints, structure));
    erase(findUnread(footprints, structure));
  }
  return changed;
}

} // namespace passproof::passes
