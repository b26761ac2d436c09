#include "passproof/oracle/evidence/loosening.h"

#include <algorithm>
#include <functional>

#include <fmt/format.h>

#include "passproof/ir/outside/float_notes.h"
#include "passproof/ir/outside/sharing.h"
#include "passproof/ir/text.h"
#include "passproof/ir/types.h"
#include "passproof/oracle/interpreter/crowd/happens_before.h"
#include "passproof/oracle/interpreter/texels.h"

namespace passproof::oracle {
namespace {

namespace outside = ir::outside;
using ir::Inst;
using ir::Op;

template <typename Test> std::ptrdiff_t countOf(const std::vector<Line>& lines, Test test) {
  return std::ranges::count_if(lines, [&](const Line& line) { return test(*line.inst); });
}

/// Whether more of the added lines pass the test than of the removed ones.
template <typename Test> bool hasGained(const Changes& changes, Test test) {
  return countOf(changes.added, test) > countOf(changes.removed, test);
}

bool needsCompany(const Inst& inst) {
  return inst.is(Op::Collective) || inst.is(Op::Barrier);
}

bool isInterlock(const Inst& inst) {
  const outside::Operation operation = operationOf(inst);
  const auto* barrier = std::get_if<outside::Barrier>(&operation);
  return barrier != nullptr && barrier->kind >= outside::BarrierKind::BeginInterlock;
}

/// Front ends relax a subgroup's ids and sizes, which always fit.
bool isMadeOfSubgroupIds(const Inst& value) {
  if (value.is(Op::Load)) {
    const Inst* builtin = value.operand(0)->decoration(Op::Builtin);
    return builtin != nullptr && ir::isScalar(value.type()) &&
           builtin->operand(0)->name().find("Subgroup") != std::string::npos;
  }
  return value.is(Op::UConvert) && isMadeOfSubgroupIds(*value.operand(0));
}

bool hasLooserFlag(const Changes& changes, const Inst& added) {
  if (isMadeOfSubgroupIds(added)) return false;
  for (const ir::Flag flag : {ir::NoSignedWrap, ir::NoUnsignedWrap, ir::Inexact, ir::FlushDenorms,
                              ir::Reassociate, ir::NoSpecials, ir::Relaxed}) {
    if (!added.has(flag)) continue;
    const auto hasIt = [&](const Inst& other) { return other.has(flag); };
    if (flag == ir::Relaxed && countOf(changes.removed, hasIt) == 0) return true;
    const auto isTight = [&](const Inst& other) {
      return other.op() == added.op() && !other.has(flag);
    };
    const auto isLoose = [&](const Inst& other) {
      return other.op() == added.op() && other.has(flag);
    };
    if (countOf(changes.added, isTight) < countOf(changes.removed, isTight) &&
        hasGained(changes, isLoose))
      return true;
  }
  return false;
}

/// How much a barrier, an atomic or an access to shared memory orders.
struct Strength {
  Op op;
  Fence fence;
  Sharing waitsFor = Sharing::Private;

  [[nodiscard]] bool isAtLeast(const Strength& other) const {
    const auto parts = [](const Fence& it) {
      return std::array{it.covers[0], it.covers[1],      it.covers[2],   it.releases,
                        it.acquires,  it.makesAvailable, it.makesVisible};
    };
    return fence.scope >= other.fence.scope && waitsFor >= other.waitsFor &&
           std::ranges::equal(parts(fence), parts(other.fence), std::greater_equal());
  }
};

Strength plainAccess(bool writes, Sharing sharing) {
  Strength strength{writes ? Op::Store : Op::Load};
  strength.fence.scope = sharing;
  return strength;
}

std::optional<Strength> strengthOf(const Inst& inst) {
  if (inst.is(Op::Load) || inst.is(Op::Store)) {
    const ir::Space space = ir::spaceOf(inst.operand(0)->type());
    if (space != ir::Space::Storage && space != ir::Space::Workgroup) return std::nullopt;
    const Sharing sharing = outside::sharingOf(inst);
    const bool isWhole = space == ir::Space::Workgroup && sharing == Sharing::Workgroup;
    return plainAccess(inst.is(Op::Store), isWhole ? Sharing::Device : sharing);
  }
  const outside::Operation operation = operationOf(inst);
  if (const auto* barrier = std::get_if<outside::Barrier>(&operation)) {
    return Strength{Op::Barrier, Fence(barrier->ordering),
                    barrier->waitsFor ? outside::coherentWithin(*barrier->waitsFor)
                                      : Sharing::Private};
  }
  if (const auto* atomic = std::get_if<outside::Atomic>(&operation))
    return Strength{Op::Atomic, Fence(atomic->ordering)};
  if (const auto* alter = std::get_if<outside::Alter>(&operation))
    return Strength{Op::Atomic, Fence(alter->atomic.ordering)};
  if (const auto* access = std::get_if<outside::Addressed>(&operation))
    return plainAccess(inst.is(Op::Effect), access->sharing);
  const auto* image = std::get_if<outside::Image>(&operation);
  if (image == nullptr || (!inst.is(Op::Effect) && !inst.is(Op::Observe))) return std::nullopt;
  if (image->update) return Strength{Op::Atomic, Fence(image->update->ordering)};
  return plainAccess(inst.is(Op::Effect), !image->isShared ? Sharing::Private
                                          : image->scopes.empty()
                                              ? Sharing::NonPrivate
                                              : outside::coherentWithin(image->scopes.front()));
}

std::vector<Strength> strengthsOf(const std::vector<Line>& lines) {
  std::vector<Strength> strengths;
  for (const Line& line : lines) {
    if (const auto strength = strengthOf(*line.inst)) strengths.push_back(*strength);
  }
  return strengths;
}

/// The first removed line in whose place something weaker seems to stand.
const Inst* weakenedLine(const Changes& changes) {
  const std::vector<Strength> added = strengthsOf(changes.added);
  const std::vector<Strength> removed = strengthsOf(changes.removed);
  // What an atomic gives depends on every fence around it, and no run is compared on that.
  const bool readsAtomics = countOf(changes.all, [](const Inst& inst) {
                              return !inst.uses().empty() &&
                                     (inst.is(Op::Atomic) ||
                                      std::holds_alternative<outside::OldValue>(operationOf(inst)));
                            }) != 0;
  for (const Line& line : changes.removed) {
    const std::optional<Strength> old = strengthOf(*line.inst);
    if (!old) continue;
    const auto isAsStrong = [&](const Strength& other) {
      return other.op == old->op && other.isAtLeast(*old);
    };
    const auto isWeaker = [&](const Strength& other) {
      return (other.op == old->op && !other.isAtLeast(*old)) ||
             (old->op == Op::Atomic && (other.op == Op::Load || other.op == Op::Store));
    };
    if (std::ranges::count_if(added, isAsStrong) >= std::ranges::count_if(removed, isAsStrong))
      continue;
    const bool ordersAtomics = readsAtomics && (old->fence.releases || old->fence.acquires);
    if (isInterlock(*line.inst) || ordersAtomics ||
        std::ranges::count_if(added, isWeaker) > std::ranges::count_if(removed, isWeaker))
      return line.inst;
  }
  return nullptr;
}

/// Another workgroup could come between the parts, and no run has two at once.
const Inst* splitAtomic(const Changes& changes) {
  const auto isAtomic = [](const Inst& inst) {
    const std::optional<Strength> strength = strengthOf(inst);
    return strength && strength->op == Op::Atomic;
  };
  const auto isNovel = [&](const Inst& inst) {
    return isAtomic(inst) && countOf(changes.removed, [&](const Inst& old) {
                               return operationOf(old) == operationOf(inst);
                             }) == 0;
  };
  const auto old =
      std::ranges::find_if(changes.removed, [&](const Line& line) { return isAtomic(*line.inst); });
  const bool isSplit = old != changes.removed.end() && hasGained(changes, isAtomic) &&
                       countOf(changes.added, isNovel) != 0;
  return isSplit ? old->inst : nullptr;
}

/// A run lets a format round either way or not at all, so it cannot miss the rounding.
const Inst* lostRounding(const Changes& changes) {
  const auto rounds = [](const Inst& inst) {
    const outside::Operation operation = operationOf(inst);
    const auto* image = std::get_if<outside::Image>(&operation);
    return image != nullptr && (inst.is(Op::Effect) || inst.is(Op::Observe)) &&
           mayAlterValues(image->format.value_or(0));
  };
  const auto writes = [&](const Inst& inst) { return inst.is(Op::Effect) && rounds(inst); };
  if (countOf(changes.removed, rounds) <= countOf(changes.added, rounds) ||
      countOf(changes.all, writes) + countOf(changes.removed, writes) == 0)
    return nullptr;
  return std::ranges::find_if(changes.removed, [&](const Line& line) { return rounds(*line.inst); })
      ->inst;
}

/// A derivative may move out of a branch, but a subgroup operation or a barrier may not.
bool hasOtherCompany(const Changes& changes, const Line& added) {
  const Inst& inst = *added.inst;
  if (!needsCompany(inst)) return false;
  const bool mayRise =
      inst.is(Op::Collective) && !std::holds_alternative<outside::Subgroup>(operationOf(inst));
  bool hasNamesake = false;
  for (const Line& old : changes.removed) {
    if (old.inst->op() != inst.op() || old.inst->operand(0)->name() != inst.operand(0)->name())
      continue;
    if (old.depth == added.depth || (mayRise && old.depth > added.depth)) return false;
    hasNamesake = true;
  }
  return hasNamesake;
}

/// A run keeps together all that reach a block, but a device need not.
bool mayLoseCompany(const Changes& changes, const Line& line) {
  if (line.partedBy == nullptr) return false;
  const bool mayMeet = needsCompany(*line.inst) ||
                       (line.inst->is(Op::Call) && countOf(changes.all, needsCompany) != 0);
  const auto isConcerned = [&line](const Inst& added) {
    return &added == line.inst || &added == line.partedBy || &added == line.partedBy->operand(0);
  };
  return mayMeet && countOf(changes.added, isConcerned) != 0;
}

/// No run has two fragments of one pixel, so none shows what an interlock guards.
const Inst* movedAroundInterlock(const Changes& changes) {
  if (countOf(changes.all, isInterlock) == 0) return nullptr;
  const auto moved = std::ranges::find_if(
      changes.added, [](const Line& line) { return strengthOf(*line.inst).has_value(); });
  return moved != changes.added.end() ? moved->inst : nullptr;
}

bool isNewPromise(const Changes& changes, const Inst& added) {
  const outside::Operation operation = operationOf(added);
  if (const auto* access = std::get_if<outside::Addressed>(&operation)) {
    return access->isRestricted && hasGained(changes, [](const Inst& other) {
             const outside::Operation theirs = operationOf(other);
             return std::holds_alternative<outside::Addressed>(theirs) &&
                    std::get<outside::Addressed>(theirs).isRestricted;
           });
  }
  const auto* promise = std::get_if<outside::Promise>(&operation);
  if (promise == nullptr) return false;
  // No run can break this one, so it is new wherever it has moved to.
  if (*promise == outside::Promise::RayQuestion) return true;
  const bool isTriedByRuns = *promise == outside::Promise::Aligned ||
                             *promise == outside::Promise::InRange ||
                             *promise == outside::Promise::Descriptor;
  return !isTriedByRuns &&
         hasGained(changes, [&](const Inst& other) { return operationOf(other) == operation; });
}

bool isNote(const Inst& inst) {
  return std::holds_alternative<outside::Quiet>(operationOf(inst));
}

/// In a run no texel is missing, and no ray hits anything.
bool isAlwaysZero(const outside::Operation& operation) {
  const auto* zero = std::get_if<outside::Zero>(&operation);
  return zero != nullptr && *zero != outside::Zero{outside::Condition::StartsAsHelper};
}

bool asksForResidency(const Inst& inst) {
  return operationOf(inst) == outside::Operation(outside::Zero{outside::Condition::MissesTexels});
}

/// In a run, another shader reads and writes no buffer, and a clock has no order.
bool meetsWhatNoRunHas(const Inst& inst) {
  return std::holds_alternative<outside::Handover>(operationOf(inst)) ||
         (inst.is(Op::Barrier) && isNote(inst));
}

/// The first note for the prover that one side has changed, and that the other has nothing like.
const Inst* unmatchedNote(const std::vector<Line>& lines, const std::vector<Line>& others) {
  for (const Line& line : lines) {
    const outside::Operation operation = operationOf(*line.inst);
    if (!std::holds_alternative<outside::Quiet>(operation) &&
        !std::holds_alternative<outside::RayState>(operation) && !isAlwaysZero(operation))
      continue;
    if (countOf(others, [&](const Inst& other) { return operationOf(other) == operation; }) == 0)
      return line.inst;
  }
  return nullptr;
}

} // namespace

bool mayWriteBack(const Changes& changes) {
  const auto shared = [](Op op) {
    return [op](const Inst& inst) {
      return inst.is(op) && ir::spaceOf(inst.operand(0)->type()) == ir::Space::Workgroup;
    };
  };
  return hasGained(changes, shared(Op::Load)) && countOf(changes.added, shared(Op::Store)) != 0;
}

std::string looseningIn(const Changes& changes) {
  const auto sentence = [](const char* what, const Inst& place) {
    return fmt::format("{}, at {}", what, ir::describe(place));
  };
  for (const Line& line : changes.added) {
    if (hasLooserFlag(changes, *line.inst))
      return sentence("`after` may compute more loosely", *line.inst);
    if (hasOtherCompany(changes, line))
      return sentence("`after` meets other invocations under other control flow", *line.inst);
    if (isNewPromise(changes, *line.inst))
      return sentence("`after` makes a promise that `before` does not", *line.inst);
  }
  for (const Line& line : changes.all) {
    if (mayLoseCompany(changes, line))
      return sentence("invocations that have parted need not be together again", *line.inst);
  }
  if (const Inst* access = movedAroundInterlock(changes))
    return sentence("`after` may guard less with its interlock", *access);
  if (const Inst* old = weakenedLine(changes))
    return sentence("`after` orders less than `before` does", *old);
  if (const Inst* old = splitAtomic(changes))
    return sentence("`after` makes several atomics of one", *old);
  if (const Inst* old = lostRounding(changes))
    return sentence("`after` takes less through an image's format", *old);
  if (const Inst* old = unmatchedNote(changes.removed, changes.added))
    return sentence("`after` drops something that no run shows", *old);
  for (const Line& line : changes.all) {
    if (asksForResidency(*line.inst))
      return sentence("the change may matter where a texel is missing", *line.inst);
    if (meetsWhatNoRunHas(*line.inst))
      return sentence("the change may matter to something outside this shader", *line.inst);
  }
  const Inst* fresh = unmatchedNote(changes.added, changes.removed);
  // With no note dropped, `before` had Vulkan's defaults, which allow all that any modes do.
  const bool onlyTightens =
      fresh != nullptr && outside::namesFloatModes(*fresh) && countOf(changes.added, isNote) == 1;
  return fresh != nullptr && !onlyTightens
             ? sentence("`after` adds something that no run shows", *fresh)
             : "";
}

} // namespace passproof::oracle
