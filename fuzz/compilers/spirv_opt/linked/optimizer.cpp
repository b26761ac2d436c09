#include "passproof/fuzz/compilers/spirv_opt/linked/optimizer.h"

#include <sstream>

#include <fmt/core.h>
#include <spirv-tools/optimizer.hpp>

#include "passproof/fuzz/compilers/spirv_opt/instrumentation.h"
#include "passproof/fuzz/compilers/spirv_opt/passes.h"
#include "passproof/fuzz/compilers/spirv_opt/print_all.h"
#include "passproof/fuzz/compilers/spirv_opt/spirv_opt.h"
#include "passproof/fuzz/languages/spirv/tools.h"
#include "passproof/ir/spirv/assembly.h"
#include <algorithm>

namespace passproof::fuzz {
namespace {

/// False if it lacks the pass.
bool addPass(spvtools::Optimizer& optimizer, const std::string& pass) {
  optimizer.SetMessageConsumer([](spv_message_level_t, const char*, const auto&, const char*) {});
  return optimizer.RegisterPassFromFlag(flagForPass(pass));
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

LinkedOptimizer::LinkedOptimizer() {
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
  return named.empty() ? choosePasses(draw.source(), missing_) : named;
}

Program LinkedOptimizer::generate(const PassList& passes,
                                  std::span<const std::uint8_t> bytes) const {
  return generateSpirv(bytes, traits().profile, aimAt(passes));
}

std::string LinkedOptimizer::warning() const {
  return linkedInstrumentationWarning();
}

Compilation LinkedOptimizer::compile(const Program& program, const PassList& passes,
                                     const Limits& /*limits*/) {
  spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
  for (const std::string& pass : passes) {
    if (!addPass(optimizer, pass)) {
      throw UsageError(fmt::format("the linked spirv-opt has no pass `{}`", pass));
    }
  }
  std::ostringstream printed;
  optimizer.SetPrintAll(&printed);
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  const std::vector<std::uint32_t> before = ir::spirv::wordsFromBytes(program.bytes);
  std::vector<std::uint32_t> after;
  const bool finished = optimizer.Run(before.data(), before.size(), &after, options);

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
