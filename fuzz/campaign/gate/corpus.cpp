#include "passproof/fuzz/campaign/gate/corpus.h"

#include <algorithm>
#include <filesystem>

#include "passproof/fuzz/findings/folder.h"
#include "passproof/fuzz/languages/walk.h"
#include "passproof/fuzz/support/files/files.h"
#include "passproof/ir/error.h"

namespace passproof::fuzz {
namespace {

struct CorpusCase {
  Program program;
  PassList passes;
};

CorpusCase loadCase(const std::string& path, const Compiler& compiler) {
  if (isFinding(path)) {
    const StoredFinding finding = loadFinding(path);
    const Result& fault = finding.fault;
    if (!fault.original && !fault.before) throw ir::Error("the finding holds no program");
    return {.program = fault.original ? *fault.original : *fault.before,
            .passes =
                finding.signature.compiler == compiler.info().name ? fault.passes : PassList()};
  }
  CorpusCase loaded{.program = loadProgram(path)};
  loaded.passes = compiler.passesNamedIn(loaded.program);
  return loaded;
}

bool isOutputOfAPair(const FolderEntry& entry, const std::vector<FolderEntry>& entries) {
  const std::filesystem::path file = entry.relativePath;
  return file.stem() == "after" && std::ranges::any_of(entries, [&](const FolderEntry& other) {
           const std::filesystem::path sibling = other.relativePath;
           return sibling.stem() == "before" && sibling.parent_path() == file.parent_path();
         });
}

} // namespace

Corpus corpusAt(const std::string& path, const std::string& compiler) {
  if (std::filesystem::is_regular_file(path)) return {.cases = {path}};
  if (!std::filesystem::is_directory(path)) throw UsageError("there is no corpus at " + path);
  const Format taken = adapterNamed(compiler).format;
  Corpus corpus;
  std::vector<std::string>& cases = corpus.cases;
  const Walk walk = walkModules(path);
  const std::vector<FolderEntry>& entries = walk.entries;
  for (const FolderEntry& entry : entries) {
    const std::filesystem::path file = pathUnder(path, entry.relativePath);
    const std::string folder = file.parent_path();
    if (isFinding(folder)) {
      const bool fits = walk.isWanted(opaqueFormatIn(folder).value_or(Format::Ir), taken);
      if (fits && std::ranges::count(cases, folder) == 0) cases.push_back(folder);
      continue;
    }
    // A file that cannot be read is named as a module.
    const Format format = entry.format.value_or(Format::Ir);
    if (!isOutputOfAPair(entry, entries) && roleOf(format) != FormatRole::Dump &&
        walk.isWanted(format, taken)) {
      cases.push_back(file);
    } else if (roleOf(format) == FormatRole::Source && !needsItsCompiler(taken)) {
      ++corpus.sourcesPassedOver;
    }
  }
  const auto isShown = [](const std::string& file) {
    return !std::filesystem::path(file).filename().string().starts_with('.');
  };
  if (cases.empty() && std::ranges::any_of(filesUnder(path), isShown)) {
    throw UsageError("the corpus " + path + " has files, but no program that " + compiler +
                     " takes");
  }
  return corpus;
}

Trial corpusTrial(Checker& checker, const std::string& path) {
  Compiler& compiler = checker.compilerFor(Format::Ir);
  CorpusCase loaded = loadCase(path, compiler);
  PassList passes = checker.settings().compiler.passes;
  if (passes.empty())
    passes = loaded.passes.empty() ? compiler.traits().defaultPasses : loaded.passes;
  return {path, std::move(loaded.program), compiler.choose(passes, {.seed = 0})};
}

Result checkCorpusCase(Checker& checker, const std::string& path) {
  checker.compilerFor(Format::Ir);
  Trial trial;
  try {
    trial = corpusTrial(checker, path);
  } catch (const ir::Error& error) {
    return {.file = path,
            .judgement = {.verdict = oracle::Verdict::Error, .detail = error.describe(path)}};
  }
  return checker.check(trial.name, trial.program, trial.passes);
}

} // namespace passproof::fuzz
