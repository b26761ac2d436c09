#include "passproof/fuzz/gate/known.h"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "passproof/fuzz/compilers/command.h"
#include "passproof/fuzz/files/encoding.h"
#include "passproof/fuzz/files/walk.h"
#include "passproof/fuzz/process/files.h"
#include "passproof/fuzz/text.h"
#include "passproof/ir/error.h"

namespace passproof::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kListMagic = "passproof-known";
constexpr std::string_view kListHeader = "passproof-known 1";

/// Less the header, which a list that was written by hand may lack.
std::vector<std::string> linesOfList(const std::string& list) {
  std::vector<std::string> lines;
  try {
    lines = split(trim(readText(list)), '\n');
  } catch (const ir::Error& error) {
    throw UsageError("--known " + error.describe(list));
  }
  if (lines.empty() || !lines[0].starts_with(kListMagic)) return lines;
  const std::string_view version = std::string_view(lines[0]).substr(kListMagic.size());
  if (!version.starts_with(' ') && !version.starts_with('\t')) return lines;
  if (fmt::format("{} {}", kListMagic, trim(version)) != kListHeader) {
    throw UsageError(fmt::format("{} starts with `{}`, but this passproof reads `{}`", list,
                                 trim(lines[0]), kListHeader));
  }
  lines.erase(lines.begin());
  return lines;
}

/// None for a comment or a blank line.
std::vector<std::string> findingsOnLine(const std::string& list, std::string_view line) {
  line = trim(line);
  if (line.empty() || line.starts_with('#')) return {};
  std::string name(line);
  // As it is written on Windows.
  std::ranges::replace(name, '\\', '/');
  const fs::path path = fs::path(list).parent_path() / name;
  if (!isFolder(path)) {
    throw UsageError(
        fmt::format("{} names `{}`, but there is no folder {}", list, line, path.string()));
  }
  return findingsIn(path);
}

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
  return now.name == Command::kName ||
         std::ranges::all_of(finding.fault.compiler->flags, [&](const std::string& flag) {
           return std::ranges::count(now.flags, flag) != 0;
         });
}

KnownFault replayOne(Checker& checker, StoredFinding finding) {
  if (!finding.fault.original || !finding.fault.compiler) return {std::move(finding)};
  const Format format = finding.fault.original->format;
  const std::string& named = checker.settings().compiler.name;
  if (finding.fault.compiler->name != (named.empty() ? usualCompilerFor(format) : named)) {
    return {std::move(finding)};
  }
  try {
    if (std::optional<StoredFinding> now = refreshed(checker, finding)) {
      return {std::move(*now), Presence::Present};
    }
    if (!finding.flaky && hasItsFlags(checker.compilerFor(format), finding) &&
        replay(checker, finding).presence == Presence::Gone) {
      return {std::move(finding), Presence::Gone};
    }
  } catch (const UsageError&) { // NOLINT(bugprone-empty-catch): its passes may have been renamed.
  } catch (const ir::Error&) {  // NOLINT(bugprone-empty-catch): it may be too new for these tools.
  }
  return {std::move(finding)};
}

} // namespace

std::vector<KnownFault> replayKnown(Checker& checker, const std::string& path) {
  std::vector<KnownFault> known;
  for (const std::string& folder : findingsNamedBy(path)) {
    known.push_back(replayOne(checker, loadFinding(folder)));
  }
  return known;
}

void updateKnown(const std::string& list, const std::vector<KnownFault>& known,
                 const std::vector<std::string>& added, const CheckSettings& settings) {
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
  const fs::path store = fs::path(list).stem().concat("-findings");
  for (const std::string& folder : added) {
    StoredFinding finding = loadFinding(folder);
    // The folder's name is unique among this run's findings, and is no text from a file.
    fs::path line = store / fs::path(folder).filename();
    while (fs::exists(parent / line)) line += "+";
    makeFolder(parent / store);
    finding.path = parent / line;
    saveFinding(finding, settings);
    lines.push_back(line);
  }
  lines.emplace(lines.begin(), kListHeader);
  makeFolder(parent);
  replaceFile(list, join(lines, "\n") + "\n");
}

} // namespace passproof::fuzz
