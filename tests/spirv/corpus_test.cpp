#include <set>

#include <nlohmann/json.hpp>
#include <spirv-tools/optimizer.hpp>

#include "passproof/passes/registry.h"
#include "support.h"

namespace passproof::test {
namespace {

Words firstOutputs(const std::filesystem::path& path, const Words& input, std::size_t count) {
  const ir::Module module = ir::spirv::import(ir::spirv::assemble(contentsOf(path)));
  oracle::RunResult result =
      oracle::run(*module.find("main"), {{"0.0", input}, {"0.1", Words(count)}});
  Words words;
  for (const oracle::Word& word : result.output["0.1"]) words.push_back(word.bits);
  return words;
}

TEST(Corpus, CasesGiveTheirRecordedOutputs) {
  for (const auto& path : filesUnder("corpus/spirv", ".json")) {
    SCOPED_TRACE(path);
    const nlohmann::json facts = nlohmann::json::parse(contentsOf(path));
    for (const auto& [key, file] :
         {std::pair("right", "before.spvasm"), {"wrong", "after.spvasm"}}) {
      if (!facts.contains(key)) continue;
      const Words expected = facts[key];
      EXPECT_EQ(firstOutputs(path.parent_path() / file, facts["input"], expected.size()), expected);
    }
  }
}

TEST(Corpus, ShadersEmitAgain) {
  for (const auto& path : filesUnder("corpus/shaders", ".spvasm")) {
    SCOPED_TRACE(path);
    const ir::Module module = ir::spirv::import(ir::spirv::assemble(contentsOf(path)));
    EXPECT_EQ(ir::print(verified(ir::print(module))), ir::print(module));
    expectRoundTrip(module, {}, false);
  }
}

/// The distinct modules that the linked optimiser's `-O` goes through.
std::set<std::string> snapshotsOf(const Words& words) {
  std::ostringstream printed;
  spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_1);
  optimizer.RegisterPerformancePasses().SetPrintAll(&printed);
  Words result;
  EXPECT_TRUE(optimizer.Run(words.data(), words.size(), &result));
  std::set<std::string> snapshots;
  const std::string text = printed.str();
  for (std::size_t marker = text.find("; IR "); marker != std::string::npos;) {
    const std::size_t start = text.find('\n', marker);
    marker = text.find("; IR ", start);
    snapshots.insert(text.substr(start, marker - start));
  }
  return snapshots;
}

TEST(Corpus, EveryStepOfTheOptimiserImports) {
  for (const auto& path : filesUnder("corpus/shaders", ".spvasm")) {
    SCOPED_TRACE(path);
    const Words words = ir::spirv::assemble(contentsOf(path));
    const ir::Module original = ir::spirv::import(words);
    const std::set<std::string> snapshots = snapshotsOf(words);
    EXPECT_GT(snapshots.size(), 3U);
    for (const std::string& snapshot : snapshots) {
      const ir::Module module = ir::spirv::import(ir::spirv::assemble(snapshot));
      EXPECT_TRUE(refines(original, module, 16));
      const oracle::Validation validation = oracle::validate(ir::spirv::emit(module));
      EXPECT_TRUE(validation.valid()) << validation.message;
    }
  }
}

TEST(Corpus, OptimisedStagesAgreeWithTheirSources) {
  for (const auto& path : filesUnder("corpus/stages", ".spvasm")) {
    SCOPED_TRACE(path);
    const Words words = ir::spirv::assemble(contentsOf(path));
    const ir::Module original = ir::spirv::import(words);
    EXPECT_EQ(ir::print(verified(ir::print(original))), ir::print(original));
    for (const std::string& snapshot : snapshotsOf(words)) {
      EXPECT_TRUE(refines(original, ir::spirv::import(ir::spirv::assemble(snapshot)), 16));
    }
  }
}

TEST(Corpus, BuiltInPassesKeepWhatStagesDo) {
  for (const auto& path : filesUnder("corpus/stages", ".spvasm")) {
    const Words words = ir::spirv::assemble(contentsOf(path));
    const ir::Module original = ir::spirv::import(words);
    ir::Module module = ir::spirv::import(words);
    for (const char* pipeline : {"optimize", "lower", "optimize"}) {
      for (const std::string& name : passes::expandPipelines({pipeline})) {
        const passes::Pass& pass = *passes::findPass(name);
        SCOPED_TRACE(path.string() + " " + std::string(pass.name));
        if (passes::runPass(pass, module) == passes::Changed::No) continue;
        ir::verify(module);
        ASSERT_TRUE(refines(original, module, 16));
      }
    }
  }
}

} // namespace
} // namespace passproof::test
