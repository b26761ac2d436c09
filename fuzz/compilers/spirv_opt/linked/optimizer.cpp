#include "passproof/fuzz/compilers/spirv_opt/linked/optimizer.h"

#include <algorithm>
#include <sstream>

#include <fmt/core.h>
#include <spirv-tools/optimizer.hpp>

#include "passproof/fuzz/compilers/spirv_opt/instrumentation.h"
#include "passproof/fuzz/compilers/spirv_opt/passes.h"
#include "passproof/fuzz/compilers/spirv_opt/print_all.h"
#include "passproof/fuzz/compilers/spirv_opt/spirv_opt.h"
#include "passproof/fuzz/languages/spirv/tools.h"
#include "passproof/fuzz/support/heap.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/spirv/assembly.h"

namespace passproof::fuzz {
namespace {

/// False if it lacks the pass.
bool addPass(spvtools::Optimizer& optimizer, const std::string& pass) {
  optimizer.SetMessageConsumer([](spv_message_level_t, const char*, const auto&, const char*) {});
  return optimizer.RegisterPassFromFlag(flagForPass(pass));
}

void addPasses(spvtools::Optimizer& optimizer, const PassList& passes) {
  for (const std::string& pass : passes) {
    if (!addPass(optimizer, pass)) {
      throw UsageError(fmt::format("the linked spirv-opt has no pass `{}`", pass));
    }
  }
}

/// False if a pass declined the module.
bool optimize(const spvtools::Optimizer& optimizer, const std::vector<std::uint32_t>& before,
              std::vector<std::uint32_t>& after) {
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  // For `SetValidateAfterAll`. A layout cannot bring a pass down.
  spvtools::ValidatorOptions rules;
  rules.SetSkipBlockLayout(true);
  options.set_validator_options(rules);
  return optimizer.Run(before.data(), before.size(), &after, options);
}

} // namespace

PassList LinkedOptimizer::stepsOf(const PassList& passes) const {
  PassList steps;
  for (const std::string& pass : passes) {
    spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
    addPass(optimizer, pass);
    const std::vector<const char*> names = optimizer.GetPassNames();
    if (names.size() > 1) steps.insert(steps.end(), names.begin(), names.end());
    if (names.size() <= 1) steps.push_back(pass);
  }
  return steps;
}

LinkedOptimizer::LinkedOptimizer(bool validatesEachPass) : validatesEachPass_(validatesEachPass) {
  spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
  for (const std::string& pass : fuzzablePasses()) {
    if (!addPass(optimizer, pass)) missing_.push_back(plainPassName(pass));
  }
}

CompilerInfo LinkedOptimizer::info() const {
  return {.name = std::string(SpirvOpt::kName),
          .path = std::string(kLinked),
          .version = ir::spirv::linkedToolsVersion()};
}

PassList LinkedOptimizer::choose(const PassList& named, const Draw& draw) {
  return named.empty() ? choosePasses(draw.forPasses(), missing_) : named;
}

Sample LinkedOptimizer::sample(const PassList& named, const Draw& draw) {
  return sampleFor(choose(named, draw), traits().profile, draw);
}

std::string LinkedOptimizer::warning() const {
  return linkedInstrumentationWarning();
}

/// The passes run in one go, since they hand their analyses on to each other.
Ends LinkedOptimizer::runToEnd(const Sample& sample, const Observer& observer) {
  const std::vector<std::uint32_t> before = ir::spirv::wordsFromBytes(sample.program.bytes);
  std::vector<std::uint32_t> after;
  bool finished = false;
  observer([&] {
    const HeapChoice heap(Heap::Checked);
    spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
    addPasses(optimizer, sample.passes);
    optimizer.SetValidateAfterAll(validatesEachPass_);
    finished = optimize(optimizer, before, after);
  });
  return {.isInOrder = finished,
          .changes = std::vector(sample.passes.size(), after != before),
          .binary = ir::spirv::bytesFromWords(after)};
}

/// The optimiser does not print a module that it finds malformed, so this run only counts.
PassList LinkedOptimizer::upToMalformed(const PassList& passes,
                                        const std::vector<std::uint32_t>& before) const {
  spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
  addPasses(optimizer, passes);
  std::ostringstream printed;
  optimizer.SetPrintAll(&printed).SetValidateAfterAll(true);
  std::vector<std::uint32_t> after;
  if (optimize(optimizer, before, after)) return passes;
  const std::vector<std::string> lines = split(printed.str(), '\n');
  const auto begun = std::ranges::count_if(
      lines, [](const std::string& line) { return line.starts_with("; IR before pass"); });
  PassList steps = stepsOf(passes);
  steps.resize(std::min<std::size_t>(steps.size(), begun));
  return steps;
}

Compilation LinkedOptimizer::compile(const Program& program, const PassList& given,
                                     const Limits& /*limits*/) {
  const std::vector<std::uint32_t> before = ir::spirv::wordsFromBytes(program.bytes);
  const PassList passes = validatesEachPass_ ? upToMalformed(given, before) : given;
  spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
  addPasses(optimizer, passes);
  std::ostringstream printed;
  optimizer.SetPrintAll(&printed);
  std::vector<std::uint32_t> after;
  const bool finished = optimize(optimizer, before, after);

  const auto version = ir::spirv::versionOf(before);
  PrintAllReader reader(fmt::format("; Version: {}.{}\n", version.major, version.minor));
  std::string text = std::move(printed).str();
  reader.take(text);
  Compilation compilation{.snapshots = std::move(reader.snapshots())};
  std::vector<std::string> flags(passes.size());
  std::ranges::transform(passes, flags.begin(), flagForPass);
  markIntents(compilation, flags);
  if (!finished) {
    compilation.failure = {
        .pass = reader.running(),
        .judgement = {.verdict = oracle::Verdict::Rejected, .reason = oracle::Reason::Declined}};
  }
  return compilation;
}

} // namespace passproof::fuzz
