#include "passproof/oracle/evidence/evidence.h"

#include <algorithm>

#include <fmt/format.h>

#include "passproof/ir/outside/contracts.h"
#include "passproof/oracle/evidence/aim.h"
#include "passproof/oracle/evidence/float_changes.h"
#include "passproof/oracle/evidence/long_loops.h"
#include "passproof/oracle/evidence/loosening.h"
#include "passproof/oracle/evidence/narrowing.h"
#include "passproof/oracle/evidence/overlaps.h"
#include "passproof/oracle/evidence/places.h"
#include "passproof/oracle/evidence/quads.h"
#include "passproof/oracle/evidence/samples.h"
#include "passproof/oracle/evidence/schedules.h"
#include "passproof/oracle/evidence/subgroups.h"

namespace passproof::oracle {
namespace {

Judgement undecided(Reason reason, std::string detail) {
  return {.verdict = Verdict::Undecided, .reason = reason, .detail = std::move(detail)};
}

/// Whether the value picks a texel or an element, within a few steps.
bool picksPlace(const ir::Inst& value, unsigned steps) {
  return steps != 0 && std::ranges::any_of(value.users(), [steps](const ir::Inst* user) {
           return user->is(ir::Op::Opaque) || user->is(ir::Op::Observe) ||
                  user->is(ir::Op::Address) || picksPlace(*user, steps - 1);
         });
}

bool narrowsIndex(const Line& line) {
  const ir::Inst& inst = *line.inst;
  return (inst.is(ir::Op::And) || inst.is(ir::Op::UConvert) || inst.is(ir::Op::SConvert)) &&
         picksPlace(inst, 4);
}

} // namespace

std::optional<Judgement> doubtAboutRuns(Tester& tester, const Proof& proof, std::uint32_t inputs,
                                        Prover* prover) {
  tester.testVaried(inputs);
  tester.testOtherPictures();
  aimAtChanges(tester);
  const std::string gap = tester.hasFault() ? "" : testLongLoops(tester);
  if (tester.hasFault()) return std::nullopt;

  const Evidence& evidence = tester.evidence();
  if (evidence.unconfirmed != 0) {
    return undecided(Reason::NotShown, "part of a dispatch or a draw shows a difference, but no "
                                       "whole one in which `before` is defined");
  }
  const Changes changes =
      changesBetween(tester.trial().before().entry(), tester.trial().after().entry());
  for (const auto find : {looseningIn, lostExactnessIn}) {
    if (const std::string loosening = find(changes); !loosening.empty())
      return undecided(Reason::Loosened, loosening + ", and no run shows whether that matters");
  }
  const Interface& interface = tester.trial().before().interfaceFor({});
  if (mayConfuseElements(interface, changes)) {
    return undecided(Reason::NotShown, "the elements of an `Aliased` array of descriptors may be "
                                       "one resource, which they are in no run");
  }
  if (reordersAliased(changes)) {
    return undecided(Reason::NotShown, "`after` reads and writes in another order, and no run has "
                                       "memory that overlaps in part");
  }
  if (needsCurvedInputs(interface, changes)) {
    return undecided(Reason::NotShown, "a derivative has changed, and no run has perspective or "
                                       "built-ins that vary across a quad");
  }
  // Those of a patch may all write one value, so a run does not take a stale one for a race.
  if (interface.says("stage", ir::outside::kControlStage) && mayWriteBack(changes)) {
    return undecided(Reason::Loosened, "`after` may write back a stale value of a patch's output");
  }
  if (std::optional<Judgement> doubt = doubtAboutPlaces(tester, changes, prover)) return doubt;
  if (samplesElsewhere(tester, changes)) {
    return undecided(Reason::NotShown, "`after` samples an image with other operands, and no "
                                       "picture tried shows whether that matters");
  }
  if (std::string doubt = doubtAboutSchedules(tester, changes); !doubt.empty())
    return undecided(Reason::NotShown, std::move(doubt));
  if (std::string doubt = doubtAboutSubgroups(tester, changes); !doubt.empty())
    return undecided(Reason::NotShown, std::move(doubt));
  if (std::string doubt = idleNarrowingIn(tester, changes); !doubt.empty())
    return undecided(Reason::NotReached, std::move(doubt));
  if (proof.usesUndefined) {
    return undecided(
        Reason::NotShown,
        "the two compute with an undefined value, and no run shows all that may come of it");
  }
  if (proof.needsLongBuffer ||
      (proof.isUntried && std::ranges::any_of(changes.added, narrowsIndex))) {
    return undecided(Reason::NotReached,
                     "the two may differ on a buffer or an image that is too large to run");
  }
  if (evidence.tooSlow != 0) {
    return undecided(Reason::LongLoops, "on some inputs `after` loops over 1,000 times as often as "
                                        "`before`, and was not seen to end");
  }
  if (proof.status != Proof::Status::Bounded) return std::nullopt;
  if (!gap.empty()) return undecided(Reason::LongLoops, gap);
  if (evidence.mostRounds > proof.bound) return std::nullopt;
  return undecided(
      Reason::LongLoops,
      fmt::format("no run that could be compared took over {} rounds of a loop", proof.bound));
}

} // namespace passproof::oracle
