#include "passproof/fuzz/findings/known.h"

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "passproof/fuzz/findings/known_list.h"
#include "passproof/fuzz/findings/variants.h"
#include "passproof/fuzz/support/files/files.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/error.h"

namespace passproof::fuzz {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> findingsNamedBy(const std::string& path) {
  if (fs::is_directory(path)) return findingsIn(path);
  if (fs::path(path).filename() == "finding.json") return {path};
  std::vector<std::string> folders;
  for (const std::string& line : linesOfList(path)) {
    const std::vector<std::string> more = findingsOnLine(path, line);
    folders.insert(folders.end(), more.begin(), more.end());
  }
  return folders;
}

/// A fault may need a flag that this run lacks. A command is the compiler itself, so it may differ.
bool hasItsFlags(Compiler& compiler, const StoredFinding& finding) {
  const CompilerInfo now = compiler.info();
  return adapterNamed(now.name).flagsAreCommand ||
         std::ranges::all_of(finding.fault.compiler->flags, [&](const std::string& flag) {
           return std::ranges::count(now.flags, flag) != 0;
         });
}

/// A symptom less its line numbers and offsets, which change with every build.
std::string withoutPlaces(const std::string& symptom) {
  std::vector<std::string> words = split(symptom, ' ');
  for (std::string& word : words) {
    if (word.starts_with("+0x")) word.clear();
    std::erase_if(word, [](unsigned char letter) { return std::isdigit(letter) != 0; });
  }
  return join(words, " ");
}

/// Whether a replay shows the stored mistake. A new one may strike the same program, and must not
/// take the place of the known one.
bool isStillTheSame(const Signature& stored, const Signature& now) {
  if (stored.kind == FaultKind::Crash) {
    // A stray access ends one build with a signal and another with an exception. Neither names a
    // place, so hits are told by their programs.
    return (needsRewrite(stored) && needsRewrite(now)) ||
           withoutPlaces(stored.symptom) == withoutPlaces(now.symptom);
  }
  // Another release of the validator may word its complaint otherwise.
  return explains(stored.rewrite, now.rewrite) &&
         (stored.symptom == now.symptom || now.rewrite.sawOutput);
}

/// Whether the same input now gives another wrong output. The pass then makes another mistake in
/// this program, and hits that look like it could be either.
bool isWrongInAnotherWay(const Result& stored, const Result& now) {
  const auto& one = stored.judgement.counterexample;
  const auto& other = now.judgement.counterexample;
  return one && other && one->input == other->input && one->afterUb.empty() &&
         other->afterUb.empty() && one->after != other->after;
}

void addPresent(Checker& checker, const StoredFinding& stored, StoredFinding now,
                std::vector<StoredFinding>& examples) {
  if (!isStillTheSame(stored.signature, now.signature)) return;
  if (!now.reduced && needsRewrite(now.signature)) {
    examples.push_back(findingFrom(now.fault, reduce(checker, now.fault), checker.settings()));
  }
  examples.push_back(std::move(now));
}

/// Adds to `examples` what today's hits may be compared with.
Presence replayExample(Checker& checker, const StoredFinding& finding,
                       std::vector<StoredFinding>& examples) {
  const Result& fault = finding.fault;
  const std::string& named = checker.settings().compiler.name;
  const bool canRun = fault.original && fault.compiler &&
                      fault.compiler->name ==
                          (named.empty() ? usualCompilerFor(fault.original->format).name : named);
  Presence presence = Presence::Unknown;
  try {
    if (std::optional<StoredFinding> now = canRun ? refreshed(checker, finding) : std::nullopt) {
      presence = Presence::Present;
      if (isWrongInAnotherWay(fault, now->fault)) return presence;
      addPresent(checker, finding, std::move(*now), examples);
    } else if (canRun && !finding.flaky &&
               hasItsFlags(checker.compilerFor(fault.original->format), finding) &&
               replay(checker, finding).presence == Presence::Gone) {
      return Presence::Gone;
    }
  } catch (const UsageError&) { // NOLINT(bugprone-empty-catch): its passes may have been renamed.
  } catch (const ir::Error&) {  // NOLINT(bugprone-empty-catch): it may be too new for these tools.
  }
  examples.push_back(finding);
  return presence;
}

KnownFault replayOne(Checker& checker, const std::string& folder) {
  KnownFault known{.finding = loadFinding(folder)};
  known.presence = replayExample(checker, known.finding, known.examples);
  for (const StoredFinding& variant : variantsOf(known.finding.path)) {
    const Presence presence = replayExample(checker, variant, known.examples);
    if (presence == Presence::Present || known.presence == Presence::Gone)
      known.presence = presence;
  }
  return known;
}

} // namespace

std::vector<KnownFault> replayKnown(Checker& checker, const std::string& path) {
  std::vector<KnownFault> known;
  for (const std::string& folder : findingsNamedBy(path)) {
    known.push_back(replayOne(checker, folder));
  }
  return known;
}

void updateKnown(const std::string& list, const std::vector<KnownFault>& known,
                 const std::vector<std::vector<StoredFinding>>& added, const Scribe& scribe) {
  const auto isGone = [&](const std::string& folder) {
    return std::any_of(known.begin(), known.end(), [&](const KnownFault& fault) {
      return fault.presence == Presence::Gone && fs::equivalent(fault.finding.path, folder);
    });
  };
  std::vector<std::string> lines;
  if (fs::exists(list)) lines = linesOfList(list);
  std::erase_if(lines, [&](const std::string& line) {
    const std::vector<std::string> folders = findingsOnLine(list, line);
    return !folders.empty() && std::all_of(folders.begin(), folders.end(), isGone);
  });
  const fs::path parent = fs::absolute(list).parent_path();
  const fs::path store = storeOfList(list);
  for (const std::vector<StoredFinding>& examples : added) {
    StoredFinding finding = examples.at(0);
    finding.path = freeName(parent / store / finding.id);
    finding.id = fs::path(finding.path).filename();
    saveFinding(finding, scribe);
    for (const StoredFinding& variant : std::span(examples).subspan(1)) {
      saveVariant(finding.path, variant, scribe);
    }
    lines.push_back(store / finding.id);
  }
  makeFolder(parent);
  writeList(list, std::move(lines));
}

} // namespace passproof::fuzz
