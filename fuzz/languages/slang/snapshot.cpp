#include "passproof/fuzz/languages/slang/snapshot.h"

#include <algorithm>

#include "passproof/fuzz/languages/slang/test_output.h"
#include "passproof/ir/clone.h"
#include "passproof/ir/slang/dump.h"

namespace passproof::fuzz::slang {
namespace {

using oracle::Judgement;
using oracle::Verdict;

/// A copy in which each float that a snapshot could print inexactly is undefined.
ir::Module blurred(const ir::Module& module) {
  ir::Module copy = ir::cloneModule(module);
  ir::slang::blurFloats(copy);
  return copy;
}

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

} // namespace

std::vector<std::string> DumpFacts::bufferKeys() const {
  std::vector<std::string> keys(bindings_.size());
  std::ranges::transform(bindings_, keys.begin(), keyOf);
  return keys;
}

std::vector<oracle::Input> DumpFacts::inputsToTry(const Program& input,
                                                  const ir::Module& module) const {
  if (input.format != Format::Slang) return {};
  return slang::inputsToTry(input.bytes, module, bindings_);
}

std::optional<Judgement> DumpFacts::holdToComments(const Program& input,
                                                   const ir::Module& module) const {
  if (input.format != Format::Slang) return std::nullopt;
  return holdToTest(input, module, bindings_, caveats_.floats.empty() && !caveats_.enumsLookAlike);
}

/// Most passes change only what the importer leaves out or works out.
bool DumpFacts::areAlike(const ir::Module& one, const ir::Module& other) const {
  return ir::slang::sameProgram(one, other);
}

Judgement DumpFacts::weigh(oracle::Oracle& oracle, Side before, Side after,
                           Judgement judgement) const {

  if (judgement.verdict == Verdict::Invalid) {
    // Only the validator and the importer's few rules may say that of Slang's modules.
    return {
        .verdict = Verdict::Unsupported, .reason = judgement.reason, .detail = judgement.detail};
  }
  const auto caveatsOf = [](Side side) {
    const auto* const facts = dynamic_cast<const DumpFacts*>(side.facts);
    return facts != nullptr ? facts->caveats() : ir::slang::Caveats();
  };
  const auto doubt = ir::slang::doubtBetween(caveatsOf(before), caveatsOf(after));
  if (!doubt) return judgement;
  const bool isOfFloats = doubt->kind == ir::slang::Doubt::Kind::PrintedFloats;
  const oracle::Reason reason =
      isOfFloats ? oracle::Reason::PrintedFloats : oracle::Reason::EnumsLookAlike;
  if (oracle::isFault(judgement.verdict)) {
    if (!doubt->questionsFaults) return judgement;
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

std::optional<std::string>
DumpFacts::excuse(const ir::Module& module,
                  const std::function<bool(const ir::Module&)>& isStillWrong) const {
  if (caveats_.enumsLookAlike) return "the dump prints different enums alike";
  const bool isTrusted = caveats_.hasBareDerivatives && !caveats_.hasUnknownFloats;
  if (caveats_.floats.empty() || isTrusted || isStillWrong(blurred(module))) return std::nullopt;
  return "the dump prints floats with only six digits";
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
    return {.module = std::move(imported.module),
            .valid = true,
            .facts = std::make_shared<const DumpFacts>(std::move(imported.caveats),
                                                       std::move(imported.bindings))};
  } catch (const ir::slang::MistypedSnapshot& error) {
    return problem(Verdict::Invalid, oracle::Reason::Mistyped, error.what());
  } catch (const ir::slang::InvalidSnapshot& error) {
    return problem(Verdict::Invalid, oracle::Reason::None, error.what());
  } catch (const ir::Error& error) {
    return problem(Verdict::Unsupported, oracle::Reason::Import, error.what());
  }
}

} // namespace passproof::fuzz::slang
