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
  using Fault = ir::slang::Doubt::Fault;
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
  if (oracle::isFault(judgement.verdict)) {
    if (doubt->fault == Fault::Stands ||
        (doubt->fault == Fault::IfBlurred && showsWhenBlurred(oracle, before, after, judgement))) {
      return judgement;
    }
    return {.verdict = Verdict::Unsupported,
            .reason = doubt->reason,
            .detail = "the results differ, but " + doubt->detail,
            .entry = judgement.entry};
  }
  if (doubt->forbidsProof &&
      (judgement.verdict < Verdict::Tested || judgement.reason == "no-prove")) {
    judgement.verdict = Verdict::Tested;
    judgement.reason = doubt->reason;
    judgement.detail = doubt->detail;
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
  const auto problem = [&](Verdict verdict, const char* reason, const std::string& cause) {
    // A position in one snapshot would mislead in a file of many, or in the source.
    return Reading{.problem = {.verdict = verdict,
                               .reason = reason,
                               .detail = ir::Error(cause).describe(name)},
                   .valid = verdict == Verdict::Unsupported};
  };
  if (first == snapshots.end()) return problem(Verdict::Error, "", "it has no linked snapshot");
  try {
    ir::slang::Imported imported = ir::slang::import(first->text, options);
    SnapshotFacts facts{std::move(imported.caveats), std::move(imported.bindings)};
    return {.module = std::move(imported.module),
            .valid = true,
            .facts = std::make_shared<const SnapshotFacts>(std::move(facts))};
  } catch (const ir::slang::MistypedSnapshot& error) {
    return problem(Verdict::Invalid, kMistyped, error.what());
  } catch (const ir::slang::InvalidSnapshot& error) {
    return problem(Verdict::Invalid, "", error.what());
  } catch (const ir::Error& error) {
    return problem(Verdict::Unsupported, "import", error.what());
  }
}

Reading readingOfSource() {
  return {.problem = {.verdict = Verdict::Unsupported,
                      .reason = "no-snapshots",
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
    alike.reason = "no-prove";
    alike.detail = "no proof was asked for";
  }
  return withinCaveats(oracle, before, after, std::move(alike));
}

Judgement testSides(oracle::Oracle& oracle, Side before, Side after) {
  return withinCaveats(oracle, before, after, oracle.test(*before.module, *after.module));
}

} // namespace passproof::fuzz
