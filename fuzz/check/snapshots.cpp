#include "passproof/fuzz/check/snapshots.h"

#include <algorithm>

#include "passproof/ir/clone.h"
#include "passproof/ir/slang/dump.h"

namespace passproof::fuzz {
namespace {

using oracle::Judgement;
using oracle::Verdict;

bool showsWhenBlurred(oracle::Oracle& oracle, Side before, Side after, const Judgement& fault) try {
  if (!fault.counterexample) return false;
  // Finding it may have taken the prover, so testing alone is given the input.
  oracle::Oracle replay({.prove = false,
                         .inputs = oracle.options().inputs,
                         .knownInputs = {fault.counterexample->input},
                         .shrinks = false});
  const Judgement again = replay.test(blurred(*before.module), *after.module);
  if (again.ranOutOfTime()) throw ir::OutOfTime();
  return oracle::isFault(again.verdict);
} catch (const ir::Error&) {
  return false;
}

Judgement withinCaveats(oracle::Oracle& oracle, Side before, Side after, Judgement judgement) {

  if (before.facts == nullptr && after.facts == nullptr) return judgement;
  if (judgement.verdict == Verdict::Invalid) {
    // Only the validator and the importer's few rules may say that of Slang's modules.
    return {
        .verdict = Verdict::Unsupported, .reason = judgement.reason, .detail = judgement.detail};
  }
  const auto caveatsOf = [](Side side) {
    return side.facts != nullptr ? side.facts->caveats : ir::slang::Caveats();
  };
  const auto doubt = ir::slang::doubtBetween(caveatsOf(before), caveatsOf(after));
  if (!doubt) return judgement;
  const bool isOfFloats = doubt->kind == ir::slang::Doubt::Kind::PrintedFloats;
  const oracle::Reason reason =
      isOfFloats ? oracle::Reason::PrintedFloats : oracle::Reason::EnumsLookAlike;
  if (oracle::isFault(judgement.verdict)) {
    if (isOfFloats && showsWhenBlurred(oracle, before, after, judgement)) return judgement;
    return {.verdict = Verdict::Unsupported,
            .reason = reason,
            .detail = "the results differ, but " + std::string(oracle::sentenceOf(reason)),
            .entry = judgement.entry};
  }
  if (doubt->forbidsProof &&
      (judgement.verdict < Verdict::Tested || judgement.reason == oracle::Reason::NoProve)) {
    judgement.verdict = Verdict::Tested;
    judgement.reason = reason;
    judgement.detail = oracle::sentenceOf(reason);
    judgement.bound.reset();
  }
  return judgement;
}

/// Most passes change only what the importer leaves out or works out. A module that has not been
/// seen to run still goes to the oracle, which may find it vacuous.
bool areKnownAlike(Side before, Side after) {
  return before.facts != nullptr && after.facts != nullptr && before.inputsRun != 0 &&
         ir::slang::sameProgram(*before.module, *after.module);
}

} // namespace

ir::Module blurred(const ir::Module& module) {
  ir::Module copy = ir::cloneModule(module);
  ir::slang::blurFloats(copy);
  return copy;
}

Reading readSnapshot(const std::string& dump, std::string_view name,
                     const ir::slang::ImportOptions& options) {
  const auto snapshots = ir::slang::splitDump(dump).snapshots;
  const auto first = std::ranges::find_if(snapshots, &ir::slang::Dump::Snapshot::isLinked);
  const auto problem = [&](Verdict verdict, oracle::Reason reason, const std::string& cause) {
    // A position in one snapshot would mislead in a file of many, or in the source.
    return Reading{.problem = {.verdict = verdict,
                               .reason = reason,
                               .detail = ir::Error(cause).describe(name)},
                   .valid = verdict == Verdict::Unsupported};
  };
  if (first == snapshots.end())
    return problem(Verdict::Error, oracle::Reason::None, "it has no linked snapshot");
  try {
    ir::slang::Imported imported = ir::slang::import(first->text, options);
    SnapshotFacts facts{std::move(imported.caveats), std::move(imported.bindings)};
    return {.module = std::move(imported.module),
            .valid = true,
            .facts = std::make_shared<const SnapshotFacts>(std::move(facts))};
  } catch (const ir::slang::MistypedSnapshot& error) {
    return problem(Verdict::Invalid, oracle::Reason::Mistyped, error.what());
  } catch (const ir::slang::InvalidSnapshot& error) {
    return problem(Verdict::Invalid, oracle::Reason::None, error.what());
  } catch (const ir::Error& error) {
    return problem(Verdict::Unsupported, oracle::Reason::Import, error.what());
  }
}

Reading readingOfSource() {
  return {.problem = {.verdict = Verdict::Unsupported,
                      .reason = oracle::Reason::NoSnapshots,
                      .detail = "slangc printed no snapshot to compare it with"},
          .valid = true};
}

Judgement compareSides(oracle::Oracle& oracle, Side before, Side after, double proofSeconds) {
  if (!areKnownAlike(before, after)) {
    return withinCaveats(oracle, before, after,
                         oracle.compare(*before.module, *after.module, proofSeconds));
  }
  Judgement alike{.verdict = Verdict::Proved,
                  .entry = before.module->roots().at(0)->name(),
                  .inputsTried = before.inputsRun};
  if (!oracle.options().prove) {
    alike.verdict = Verdict::Tested;
    alike.reason = oracle::Reason::NoProve;
    alike.detail = oracle::sentenceOf(alike.reason);
  }
  return withinCaveats(oracle, before, after, std::move(alike));
}

Judgement testSides(oracle::Oracle& oracle, Side before, Side after) {
  return withinCaveats(oracle, before, after, oracle.test(*before.module, *after.module));
}

} // namespace passproof::fuzz
