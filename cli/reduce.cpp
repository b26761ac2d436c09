#include <unistd.h>

#include <filesystem>

#include <fmt/core.h>

#include "passproof/cli/commands.h"
#include "passproof/fuzz/check/json.h"
#include "passproof/fuzz/check/symptom.h"
#include "passproof/fuzz/findings/replacement.h"
#include "passproof/fuzz/findings/replay.h"
#include "passproof/fuzz/reduce/pair.h"
#include "passproof/fuzz/report/markdown.h"
#include "passproof/fuzz/report/terminal.h"
#include "passproof/fuzz/support/files/files.h"
#include "passproof/fuzz/support/process/interrupt.h"
#include "passproof/fuzz/support/text.h"

namespace passproof::cli {
namespace {

/// A stored fault is rerun on its own input. Anything else is checked afresh.
fuzz::Result faultToReduce(fuzz::Checker& checker, const ReduceOptions& options,
                           const std::optional<fuzz::StoredFinding>& stored) {
  const std::string& path = options.path;
  if (!options.afterPath.empty()) return checker.comparePair(path, options.afterPath);
  if (!stored) return checker.checkFile(path);
  const fuzz::PassList& named = checker.settings().compiler.passes;
  const fuzz::Result& fault = stored->fault;
  if (named.empty() && fuzz::canReduceAsPair(fault))
    return checker.comparePair({.file = path + "/before",
                                .afterFile = path + "/after",
                                .before = fault.before,
                                .after = fault.after});
  if (!fault.original && named.empty()) {
    throw fuzz::UsageError(path + " came from a pair of files; name the passes to run with -p");
  }
  if (named.empty()) {
    if (const auto now = fuzz::refreshed(checker, *stored)) return now->fault;
  }
  const fuzz::Program& program = fault.original ? *fault.original : *fault.before;
  return checker.check(fault.file, program,
                       named.empty() ? fault.passes
                                     : checker.compilerFor(program.format).passesFor(named));
}

fuzz::Reduction reduceWithProgress(fuzz::Checker& checker, const fuzz::Result& fault,
                                   std::optional<double> seconds) {
  fuzz::ReduceOptions options{.seconds = seconds};
  if (isatty(STDERR_FILENO) != 0) {
    options.onProgress = [](std::size_t size) { fmt::print(stderr, "\r\x1b[Ksize {}", size); };
  }
  fuzz::Reduction reduction = fault.original ? fuzz::reduce(checker, fault, options)
                                             : fuzz::reducePair(checker, fault, options);
  if (options.onProgress) std::fputs("\r\x1b[K", stderr);
  return reduction;
}

std::string accountOf(const fuzz::Result& fault, const fuzz::Reduction& reduction) {
  const auto sizeOf = [](const fuzz::Program& program) {
    return fuzz::counted(fuzz::lengthOf(program),
                         fuzz::isSource(program.format) ? "line" : "instruction");
  };
  if (!fault.original) {
    return fmt::format(
        "reduced the pair to {} and {}, after {}\n{}", sizeOf(*reduction.fault.before),
        sizeOf(*reduction.fault.after), fuzz::counted(reduction.candidates, "candidate"),
        reduction.finished ? "" : "note: it was stopped early; reduce the finding to go on\n");
  }
  const fuzz::PassList& passes = reduction.fault.passes;
  std::string text = fmt::format("reduced {} to {}, {}after {}\n", sizeOf(*fault.original),
                                 sizeOf(*reduction.fault.original),
                                 passes.empty() ? "" : "with " + fuzz::join(passes, ",") + ", ",
                                 fuzz::counted(reduction.candidates, "candidate"));
  if (fuzz::isSource(reduction.fault.original->format) && fuzz::blamesFrontEnd(fault)) {
    text +=
        "note: the expected words hold only for this program, so only unused declarations went\n";
  }
  if (reduction.flaky) return text + "note: the fault did not show each time that it was run\n";
  if (!reduction.finished) text += "note: it was stopped early; reduce the finding to go on\n";
  if (!reduction.watchedBehaviour) {
    text += "note: the program could not be run, so undefined behaviour was not looked for\n";
  }
  return text;
}

bool isOwnFolder(const std::string& out, const std::optional<fuzz::StoredFinding>& stored) {
  std::error_code ignored;
  return stored && std::filesystem::equivalent(out, stored->path, ignored);
}

/// Why `finding` may not take the place of the one in `folder`; empty if it may.
std::string objectionTo(const std::string& folder, const fuzz::StoredFinding& finding) {
  if (!fuzz::holdsSameFault(folder, finding)) {
    return "holds a finding of another program or another fault";
  }
  const std::vector<std::string> edited = fuzz::editedFilesIn(folder);
  return edited.empty()
             ? ""
             : "holds files that may have been edited (" + fuzz::join(edited, ", ") + ")";
}

void requireNothingToLose(const std::string& out, const fuzz::StoredFinding& finding) {
  const std::string objection = fuzz::isFinding(out) ? objectionTo(out, finding) : "";
  if (objection.empty()) return;
  throw fuzz::UsageError(fmt::format("{} {}, so it is not replaced; remove it, name another folder "
                                     "with -o, or give it to `reduce` to go on with it",
                                     out, objection));
}

/// `ID`, `ID-2` and so on: the first that is free, or that an earlier run of the same left.
std::string nameAmong(const std::string& parent, const fuzz::StoredFinding& finding) {
  std::string name = finding.id;
  for (unsigned copy = 2;; ++copy) {
    const std::string path = fmt::format("{}/{}", parent, name);
    if (!fuzz::isThere(path) || (fuzz::isFinding(path) && objectionTo(path, finding).empty())) {
      return name;
    }
    name = fmt::format("{}-{}", finding.id, copy);
  }
}

/// A finding that is reduced again still tells where it first came from.
fuzz::StoredFinding findingOf(const fuzz::Result& fault, const fuzz::Reduction& reduction,
                              const fuzz::CheckSettings& settings,
                              const std::optional<fuzz::StoredFinding>& stored) {
  fuzz::StoredFinding finding = fuzz::findingFrom(fault, reduction, settings);
  if (stored && stored->original) {
    finding.source = stored->source;
    finding.original = stored->original;
    finding.originalPasses = stored->originalPasses;
    finding.count = stored->count;
  }
  return finding;
}

/// With no path, it gets one under `findings`.
void saveAndSayWhatWasKept(fuzz::StoredFinding& finding, const fuzz::CheckSettings& settings) {
  const std::string parent = "findings";
  std::optional<fuzz::OutputLock> lock;
  if (finding.path.empty()) {
    lock.emplace(parent);
    finding.id = nameAmong(parent, finding);
    finding.path = parent + "/" + finding.id;
  }
  if (fuzz::holdsSameFault(finding.path, finding)) {
    finding.count = std::max(finding.count, fuzz::loadFinding(finding.path).count);
  }
  const fuzz::Replacement plan = fuzz::planReplacement(finding);
  fuzz::saveFinding(finding, fuzz::scribeFor(settings));
  std::string notes;
  if (!plan.moving.empty()) {
    notes += fmt::format("note: kept in {}/{}: {}\n", finding.path, plan.shelf,
                         fuzz::join(plan.moving, ", "));
  }
  if (plan.report != fuzz::Replacement().report) {
    notes += fmt::format("note: report.md may hold your notes, so the new report is {}/{}\n",
                         finding.path, plan.report);
  }
  fmt::print(stderr, "{}", fuzz::printable(notes));
}

} // namespace

int reduceCommand(const ReduceOptions& options) {
  if (options.out == "-") {
    throw fuzz::UsageError(
        "-o names a folder, which cannot be standard output; --json prints the result");
  }
  const fuzz::CompilerChoice& choice = options.settings.compiler;
  if (!options.afterPath.empty() &&
      !(choice.name.empty() && choice.exe.empty() && choice.passes.empty() && choice.flags.empty()))
    throw fuzz::UsageError("two files are BEFORE and AFTER, so no compiler is run; name one file "
                           "to reduce with a compiler");
  std::optional<fuzz::StoredFinding> stored;
  if (options.afterPath.empty() && fuzz::namesFinding(options.path))
    stored = fuzz::loadFinding(options.path);
  if (!options.out.empty()) fuzz::requireRoomForFinding(options.out);
  fuzz::CheckSettings settings =
      stored ? fuzz::settingsFor(*stored, options.settings) : options.settings;
  const bool isStoredPair = stored && choice.passes.empty() && fuzz::canReduceAsPair(stored->fault);
  if (isStoredPair) settings.oracle.knownInputs = {stored->fault.judgement.counterexample->input};
  fuzz::Checker checker(std::move(settings));
  fuzz::deferInterrupts();
  const fuzz::Result fault = faultToReduce(checker, options, stored);
  if (!oracle::isFault(fault.verdict())) {
    const bool isError = fault.verdict() == oracle::Verdict::Error;
    if (options.json) fuzz::writeFile("-", fuzz::toJson(fault));
    fmt::print(stderr, "{}{}", fuzz::describe(fault),
               isError ? "" : "there is no fault to reduce\n");
    return isError ? 2 : 3;
  }
  if (!options.afterPath.empty() && !fuzz::canReduceAsPair(fault)) {
    throw fuzz::UsageError(fuzz::describe(fault) +
                           "a pair can be reduced only if both are SPIR-V or GLSL, and the fault "
                           "is a `mismatch` or `new-ub`; otherwise name one file and its compiler");
  }
  if (!fault.original && !fuzz::canReduceAsPair(fault)) {
    throw fuzz::UsageError(options.path + " is a dump, which no compiler can be run on; reduce the "
                                          "source that it was made from");
  }
  if (!options.out.empty() && !isOwnFolder(options.out, stored)) {
    requireNothingToLose(options.out,
                         findingOf(fault, {.fault = fault}, checker.settings(), stored));
  }

  const fuzz::Reduction reduction = reduceWithProgress(checker, fault, options.seconds);
  fuzz::StoredFinding finding = findingOf(fault, reduction, checker.settings(), stored);
  const bool goesOn = options.out.empty() && stored && (stored->original || isStoredPair);
  finding.path = fuzz::pathArgument(goesOn ? stored->path : options.out);
  saveAndSayWhatWasKept(finding, checker.settings());

  const fuzz::Result shown = fuzz::savedAt(finding.path, finding.fault);
  fmt::print(stderr, "{}", fuzz::printable(accountOf(fault, reduction)));
  fuzz::writeFile("-", options.json
                           ? fuzz::toJson(shown)
                           : fuzz::describe(shown, checker.settings(),
                                            {.path = finding.path, .reduced = finding.reduced}));
  fuzz::throwIfInterrupted();
  return 0;
}

} // namespace passproof::cli
