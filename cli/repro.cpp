#include <fmt/core.h>

#include "passproof/cli/commands.h"
#include "passproof/fuzz/campaign/driver/input.h"
#include "passproof/fuzz/check/exit_codes.h"
#include "passproof/fuzz/check/json.h"
#include "passproof/fuzz/findings/replay.h"
#include "passproof/fuzz/report/terminal.h"
#include "passproof/fuzz/support/encoding.h"
#include "passproof/fuzz/support/files/files.h"
#include "passproof/fuzz/support/process/interrupt.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/error.h"

namespace passproof::cli {
namespace {

using fuzz::Presence;

/// What `git bisect run` takes for "skip this commit".
constexpr int kCannotTell = 125;

fuzz::Replayed replayFinding(const ReproOptions& options) {
  const fuzz::StoredFinding finding = fuzz::loadFinding(options.path);
  fuzz::Checker checker(fuzz::settingsFor(finding, options.settings));
  fuzz::Replayed replayed = fuzz::replay(checker, finding, checker.settings().compiler.passes);
  const std::optional<fuzz::CompilerInfo>& first = finding.fault.compiler;
  if (replayed.presence == Presence::Gone && options.settings.compiler.exe.empty() && first &&
      replayed.result->compiler && replayed.result->compiler->path != first->path) {
    replayed.note +=
        fmt::format("{}it was found with --exe {} ({})", replayed.note.empty() ? "" : "; ",
                    fuzz::shellWord(first->path), first->version);
  }
  return replayed;
}

/// A raw input does not say what its fault was, so any fault counts.
fuzz::Replayed replayEngineInput(const ReproOptions& options) {
  std::string bytes;
  try {
    bytes = fuzz::readFile(options.path);
  } catch (const ir::Error& error) {
    throw ir::Error(error.describe(options.path));
  }
  if (fuzz::formatOf(fuzz::decodeText(bytes))) {
    throw fuzz::UsageError(options.path + " is a program; `passproof check` runs passes on one, "
                                          "and `passproof reduce` makes a finding of it");
  }
  fuzz::Checker checker(options.settings);
  fuzz::Replayed replayed;
  try {
    const fuzz::EngineTrial trial = fuzz::decodeEngineInput(checker, bytes);
    replayed.result = checker.check(options.path, trial.program, trial.passes);
  } catch (const fuzz::UsageError& error) {
    return {.note = error.what()};
  } catch (const ir::Error& error) {
    return {.note = error.what()};
  }
  if (oracle::isFault(replayed.result->verdict())) replayed.presence = Presence::Present;
  if (fuzz::Policy().exitCode(*replayed.result) == 0) replayed.presence = Presence::Gone;
  return replayed;
}

} // namespace

int reproCommand(const ReproOptions& options) {
  fuzz::deferInterrupts();
  const fuzz::Replayed replayed =
      fuzz::namesFinding(options.path) ? replayFinding(options) : replayEngineInput(options);
  if (replayed.result) {
    fuzz::writeFile("-", options.json ? fuzz::toJson(*replayed.result)
                                      : fuzz::describe(*replayed.result));
  }
  const auto conclude = [&](const char* answer, int exitCode) {
    fmt::print(stderr, "{}{}{}\n", answer, replayed.note.empty() ? "" : ": ",
               fuzz::printable(fuzz::trim(replayed.note)));
    return exitCode;
  };
  switch (replayed.presence) {
  case Presence::Present: return conclude("the fault is there", 1);
  case Presence::Gone: return conclude("the fault is gone", 0);
  case Presence::Unknown: break;
  }
  return conclude("cannot tell", kCannotTell);
}

} // namespace passproof::cli
