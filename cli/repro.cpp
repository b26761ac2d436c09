#include <filesystem>

#include <fmt/core.h>

#include "passproof/cli/commands.h"
#include "passproof/fuzz/campaign/driver/driver.h"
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

fuzz::Replayed replayFinding(const std::string& path, const ReproOptions& options) {
  const fuzz::StoredFinding finding = fuzz::loadFinding(path);
  fuzz::Checker checker(fuzz::settingsFor(finding, options.settings));
  fuzz::Replayed replayed = fuzz::replay(checker, finding, checker.settings().compiler.passes);
  const std::optional<fuzz::CompilerInfo>& first = finding.fault.compiler;
  const bool ranAnother =
      first &&
      (replayed.result ? replayed.result->compiler && replayed.result->compiler->path != first->path
                       : first->name == "builtin");
  if (replayed.presence != Presence::Present && options.settings.compiler.exe.empty() &&
      ranAnother) {
    replayed.note +=
        fmt::format("{}it was found with --exe {} ({})", replayed.note.empty() ? "" : "; ",
                    fuzz::shellWord(first->path), first->version);
  }
  return replayed;
}

std::string folderOf(const std::string& path) {
  return std::filesystem::absolute(path).parent_path();
}

/// A finding's raw input may stand for another program since the generator has changed, but the
/// finding holds the one that it stood for.
std::optional<std::string> findingNamedBy(const std::string& path) {
  if (fuzz::namesFinding(path)) return path;
  const bool isStored = std::filesystem::path(path).filename() == fuzz::kStoredInputName &&
                        fuzz::isThere(path) && fuzz::isThere(folderOf(path) + "/finding.json");
  return isStored ? std::optional(folderOf(path)) : std::nullopt;
}

/// An input in a corpus has its shader beside it.
fuzz::ShaderIndex shadersFor(const std::string& bytes, const ReproOptions& options,
                             fuzz::Checker& checker) {
  const fuzz::EngineInput input = fuzz::parseInput(bytes);
  if (input.shader.empty() || !input.shaderBinary.empty()) return {};
  return fuzz::indexOf(fuzz::shadersUnder(
      options.corpus.empty() ? folderOf(options.path) : options.corpus,
      checker.toolsFor(fuzz::Format::Ir), [](const std::string&) {}, std::nullopt));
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
    replayed.result =
        fuzz::checkEngineInput(checker, options.path, bytes, shadersFor(bytes, options, checker));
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
  const std::optional<std::string> finding = findingNamedBy(options.path);
  const fuzz::Replayed replayed =
      finding ? replayFinding(*finding, options) : replayEngineInput(options);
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
