#include "passproof/fuzz/gate/corpus.h"

#include <algorithm>
#include <filesystem>

#include "passproof/fuzz/compilers/slangc.h"
#include "passproof/fuzz/files/walk.h"
#include "passproof/fuzz/findings/folder.h"
#include "passproof/fuzz/findings/slang_case.h"
#include "passproof/fuzz/text.h"
#include "passproof/ir/error.h"

namespace passproof::fuzz {
namespace {

struct CorpusCase {
  Program program;
  PassList passes;
};

CorpusCase loadCase(const std::string& path, const std::string& compiler) {
  if (isFinding(path)) {
    const StoredFinding finding = loadFinding(path);
    const Result& fault = finding.fault;
    if (!fault.original && !fault.before) throw ir::Error("the finding holds no program");
    return {.program = fault.original ? *fault.original : *fault.before,
            .passes = finding.signature.compiler == compiler ? fault.passes : PassList()};
  }
  CorpusCase loaded{.program = loadProgram(path)};
  constexpr std::string_view kLabel = "; passes:";
  const std::string_view line = lineFrom(loaded.program.bytes, kLabel);
  if (compiler == Builtin::kName && loaded.program.format == Format::Ir && !line.empty()) {
    for (const std::string& pass : split(trim(line.substr(kLabel.size())), ',')) {
      loaded.passes.emplace_back(trim(pass));
    }
  }
  return loaded;
}

} // namespace

std::vector<std::string> corpusCases(const std::string& path, const std::string& compiler) {
  if (std::filesystem::is_regular_file(path)) return {path};
  if (!std::filesystem::is_directory(path)) throw UsageError("there is no corpus at " + path);
  const bool wantsSlang = compiler == Slangc::kName;
  std::vector<std::string> cases;
  for (const FolderEntry& entry : walkModules(path).entries) {
    const std::filesystem::path file = pathUnder(path, entry.relativePath);
    const std::string folder = file.parent_path();
    if (isFinding(folder)) {
      const bool isOfSlang = std::filesystem::exists(file.parent_path() / kSlangCaseName);
      if (isOfSlang == wantsSlang && std::ranges::count(cases, folder) == 0)
        cases.push_back(folder);
    } else if (file.stem() != "after" && entry.format != Format::SlangDump &&
               (entry.format == Format::Slang) == wantsSlang) {
      cases.push_back(file);
    }
  }
  return cases;
}

Result replayCase(Checker& checker, const std::string& path) {
  Compiler& compiler = checker.compilerFor(Format::Ir);
  CorpusCase loaded;
  try {
    loaded = loadCase(path, compiler.info().name);
  } catch (const ir::Error& error) {
    return {.file = path,
            .judgement = {.verdict = oracle::Verdict::Error, .detail = error.describe(path)}};
  }
  PassList passes = checker.settings().compiler.passes;
  if (passes.empty()) passes = loaded.passes.empty() ? compiler.defaultPasses() : loaded.passes;
  return checker.check(path, loaded.program, compiler.campaignPasses(passes, 0));
}

} // namespace passproof::fuzz
