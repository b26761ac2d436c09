#include "passproof/fuzz/gate/corpus.h"

#include <algorithm>
#include <filesystem>

#include "passproof/fuzz/compilers/slangc.h"
#include "passproof/fuzz/findings/folder.h"
#include "passproof/fuzz/findings/slang_case.h"
#include "passproof/fuzz/process/files.h"
#include "passproof/fuzz/text.h"
#include "passproof/ir/error.h"

namespace passproof::fuzz {
namespace {

struct CorpusCase {
  Program program;
  PassList passes;
};

bool isModuleFile(const std::filesystem::path& path) {
  const std::string extension = path.extension();
  return path.stem() != "after" && (extension == ".ir" || extension == ".spv" ||
                                    extension == ".spvasm" || extension == ".slang");
}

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
  std::vector<std::string> cases;
  for (const std::filesystem::path file : filesUnder(path)) {
    if (file.filename() == "finding.json") {
      cases.push_back(file.parent_path());
    } else if (isModuleFile(file) && !isFinding(file.parent_path())) {
      cases.push_back(file);
    }
  }
  std::erase_if(cases, [&](const std::filesystem::path& one) {
    const bool isSlang =
        one.extension() == ".slang" || std::filesystem::exists(one / kSlangCaseName);
    return isSlang != (compiler == Slangc::kName);
  });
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
