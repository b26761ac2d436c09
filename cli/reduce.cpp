#include <unistd.h>

#include <fmt/core.h>

#include "passproof/cli/commands.h"
#include "passproof/fuzz/findings/replay.h"
#include "passproof/fuzz/process/files.h"
#include "passproof/fuzz/process/interrupt.h"
#include "passproof/fuzz/reduce/symptom.h"
#include "passproof/fuzz/report/json.h"
#include "passproof/fuzz/report/terminal.h"
#include "passproof/fuzz/text.h"

namespace passproof::cli {
namespace {

/// A stored fault is rerun on its own input. Anything else is checked afresh.
fuzz::Result faultToReduce(fuzz::Checker& checker, const std::string& path,
                           const std::optional<fuzz::StoredFinding>& stored) {
  if (!stored) return checker.checkFile(path);
  const fuzz::PassList& named = checker.settings().compiler.passes;
  const fuzz::Result& fault = stored->fault;
  if (!fault.original && named.empty()) {
    throw fuzz::UsageError(path + " came from a pair of files; name the passes to run with -p");
  }
  if (named.empty()) {
    if (const auto now = fuzz::refreshed(checker, *stored)) return now->fault;
  }
  return checker.check(fault.file, fault.original ? *fault.original : *fault.before,
                       named.empty() ? fault.passes : named);
}

fuzz::Reduction reduceWithProgress(fuzz::Checker& checker, const fuzz::Result& fault,
                                   std::optional<double> seconds) {
  fuzz::ReduceOptions options{.seconds = seconds};
  if (isatty(STDERR_FILENO) != 0) {
    options.onProgress = [](std::size_t size) { fmt::print(stderr, "\r\x1b[Ksize {}", size); };
  }
  fuzz::Reduction reduction = fuzz::reduce(checker, fault, options);
  if (options.onProgress) std::fputs("\r\x1b[K", stderr);
  return reduction;
}

std::string accountOf(const fuzz::Result& fault, const fuzz::Reduction& reduction) {
  const auto sizeOf = [](const fuzz::Program& program) {
    return fuzz::counted(fuzz::instructionCount(program),
                         fuzz::isSlang(program.format) ? "line" : "instruction");
  };
  const fuzz::PassList& passes = reduction.fault.passes;
  std::string text = fmt::format("reduced {} to {}, {}after {}\n", sizeOf(*fault.original),
                                 sizeOf(*reduction.fault.original),
                                 passes.empty() ? "" : "with " + fuzz::join(passes, ",") + ", ",
                                 fuzz::counted(reduction.candidates, "candidate"));
  if (reduction.fault.original->format == fuzz::Format::Slang && fuzz::blamesFrontEnd(fault)) {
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

} // namespace

int reduceCommand(const ReduceOptions& options) {
  std::optional<fuzz::StoredFinding> stored;
  if (fuzz::namesFinding(options.path)) stored = fuzz::loadFinding(options.path);
  if (!options.out.empty()) fuzz::requireRoomForFinding(options.out);
  fuzz::Checker checker(stored ? fuzz::settingsFor(*stored, options.settings) : options.settings);
  fuzz::deferInterrupts();
  const fuzz::Result fault = faultToReduce(checker, options.path, stored);
  if (!oracle::isFault(fault.verdict())) {
    const bool isError = fault.verdict() == oracle::Verdict::Error;
    if (options.json) fuzz::writeFile("-", fuzz::toJson(fault));
    fmt::print(stderr, "{}{}", fuzz::describe(fault),
               isError ? "" : "there is no fault to reduce\n");
    return isError ? 2 : 3;
  }
  if (!fault.original) {
    throw fuzz::UsageError(options.path + " is a dump, which slangc cannot be run on; reduce the "
                                          "source that it was made from");
  }

  const fuzz::Reduction reduction = reduceWithProgress(checker, fault, options.seconds);
  fuzz::StoredFinding finding = fuzz::findingFrom(fault, reduction, checker.settings());
  finding.path = options.out.empty() ? "findings/" + finding.id : options.out;
  if (stored && stored->original) {
    finding.source = stored->source;
    finding.original = stored->original;
    finding.originalPasses = stored->originalPasses;
    finding.count = stored->count;
    if (options.out.empty()) finding.path = stored->path;
  }
  fuzz::saveFinding(finding, checker.settings());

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
