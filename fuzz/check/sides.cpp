#include "passproof/fuzz/check/sides.h"

namespace passproof::fuzz {
namespace {

using oracle::Judgement;
using oracle::Verdict;

Judgement withinDoubts(oracle::Oracle& oracle, Side before, Side after, Judgement judgement) {
  const SnapshotFacts* const facts = before.facts != nullptr ? before.facts : after.facts;
  if (facts == nullptr) return judgement;
  return facts->weigh(oracle, before, after, std::move(judgement));
}

/// A module that has not been seen to run still goes to the oracle, which may find it vacuous.
bool areKnownAlike(Side before, Side after) {
  return before.facts != nullptr && after.facts != nullptr && before.inputsRun != 0 &&
         before.facts->areAlike(*before.module, *after.module);
}

} // namespace

Judgement compareSides(oracle::Oracle& oracle, Side before, Side after, double proofSeconds) {
  if (!areKnownAlike(before, after)) {
    return withinDoubts(oracle, before, after,
                        oracle.compare(*before.module, *after.module, proofSeconds));
  }
  Judgement alike = oracle.options().prove
                        ? Judgement{.verdict = Verdict::Proved}
                        : oracle::because(Verdict::Tested, oracle::Reason::NoProve);
  alike.entry = before.module->roots().at(0)->name();
  alike.inputsTried = before.inputsRun;
  return withinDoubts(oracle, before, after, std::move(alike));
}

Judgement testSides(oracle::Oracle& oracle, Side before, Side after) {
  return withinDoubts(oracle, before, after, oracle.test(*before.module, *after.module));
}

} // namespace passproof::fuzz
