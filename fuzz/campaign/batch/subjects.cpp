#include "passproof/fuzz/campaign/batch/subjects.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include <fmt/core.h>

#include "passproof/fuzz/support/files/files.h"

namespace passproof::fuzz {
namespace {

oracle::Judgement errorAbout(const std::string& path, std::string_view cause) {
  return {.verdict = oracle::Verdict::Error, .detail = fmt::format("{}: {}", path, cause)};
}

std::string whyPassedOver(Format format) {
  const std::string_view language = languageOf(format).name();
  if (roleOf(format) == FormatRole::Opaque) {
    return fmt::format("{} source (--compiler {} takes it)", language,
                       usualCompilerFor(format).name);
  }
  return isSource(format) ? fmt::format("{} source", language) : "a module for another compiler";
}

/// Gives the relative paths of the modules, and adds all else that there is to say to `batch`.
std::vector<std::string> modulesIn(const std::string& folder, std::optional<Format> taken,
                                   const std::string& excluded, Batch& batch) {
  const Walk walk = walkModules(folder, excluded);
  for (const auto& [what, count] : walk.passedOver) batch.passedOver[what] += count;
  std::vector<std::string> modules;
  const std::size_t earlier = batch.subjects.size();
  for (const FolderEntry& entry : walk.entries) {
    if (!entry.problem.empty()) {
      const std::string path = pathUnder(folder, entry.relativePath);
      batch.subjects.push_back(
          {.path = path, .verdict = errorAbout(path, "cannot list it: " + entry.problem)});
    } else if (!entry.format || walk.isWanted(*entry.format, taken)) {
      modules.push_back(entry.relativePath);
    } else {
      ++batch.passedOver[whyPassedOver(*entry.format)];
      if (isSource(*entry.format) && !walk.hasOnlySource) ++batch.sourcesPassedOver;
    }
  }
  if (modules.empty() && batch.subjects.size() == earlier) {
    const char* const cause =
        walk.entries.empty()
            ? "there is no module in this folder; compile shader source to SPIR-V first"
            : "what this folder holds is for another compiler";
    batch.subjects.push_back({.path = folder, .verdict = errorAbout(folder, cause)});
  }
  return modules;
}

} // namespace

Batch batchOfPaths(const std::vector<std::string>& paths, const std::string& compiler,
                   const std::string& excluded) {
  const std::optional<Format> taken =
      compiler.empty() ? std::nullopt : std::optional(adapterNamed(compiler).format);
  Batch batch;
  for (const std::string& path : paths) {
    if (!isFolder(path)) {
      batch.subjects.push_back({.path = path});
      continue;
    }
    for (const std::string& module : modulesIn(path, taken, excluded, batch)) {
      batch.subjects.push_back({.path = pathUnder(path, module)});
    }
  }
  return batch;
}

Batch batchOfPairs(const std::string& beforeFolder, const std::string& afterFolder,
                   const std::string& excluded) {
  Batch batch;

  std::map<std::string, Subject> pairs;
  for (const std::string& folder : {beforeFolder, afterFolder}) {
    for (const std::string& module : modulesIn(folder, Format::Spirv, excluded, batch)) {
      pairs[module] = {.path = pathUnder(beforeFolder, module),
                       .afterPath = pathUnder(afterFolder, module)};
    }
  }
  const auto isMissing = [](const std::string& path) {
    std::error_code ignored;
    const std::filesystem::file_status status = std::filesystem::status(path, ignored);
    if (status_known(status) && exists(status)) return !is_regular_file(status);
    return std::filesystem::symlink_status(path, ignored).type() ==
           std::filesystem::file_type::not_found;
  };
  for (auto& [module, pair] : pairs) {
    const bool isNew = isMissing(pair.path);
    if (isNew || isMissing(pair.afterPath)) {
      pair = {
          .path = isNew ? pair.afterPath : pair.path,
          .verdict = {
              {.verdict = oracle::Verdict::Unsupported,
               .reason = isNew ? oracle::Reason::OnlyInAfter : oracle::Reason::OnlyInBefore,
               .detail = fmt::format("{} has no {}", isNew ? beforeFolder : afterFolder, module)}}};
    }
    batch.subjects.push_back(std::move(pair));
  }
  return batch;
}

Result checkSubject(Checker& checker, const Subject& subject) {
  if (subject.verdict) return {.file = subject.path, .judgement = *subject.verdict};
  return subject.afterPath.empty() ? checker.checkFile(subject.path)
                                   : checker.comparePair(subject.path, subject.afterPath);
}

} // namespace passproof::fuzz
