#include "passproof/fuzz/compilers/slangc/targets.h"

#include <cstdlib>

#include <fmt/core.h>

#include "passproof/fuzz/compilers/slangc/native.h"
#include "passproof/fuzz/languages/glsl/glslang.h"
#include "passproof/fuzz/languages/slang/tokens.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/error.h"

namespace passproof::fuzz {
namespace {

/// An older glslang lacks too much of what Slang writes for its complaints to count.
constexpr int kOldestTrustedGlslang = 15;

void addModule(Compilation& compilation, std::string binary) {
  compilation.snapshots.push_back({.pass = std::string(kEmitStep),
                                   .state = Snapshot::State::Changed,
                                   .program = {Format::Spirv, std::move(binary)}});
}

/// Gives why it was not checked, or nothing.
std::string addGlsl(Compilation& compilation, std::string_view stage, std::string text,
                    const Limits& limits) try {
  const Program source{Format::Glsl, std::move(text)};
  glsl::Glslang glslang;
  const glsl::Stage chosen =
      glsl::stageOf(source.bytes, stage.empty() ? "" : "a." + std::string(stage.substr(0, 4)));
  Captured run = glslang.compile(source, {.stage = chosen, .spirv = {.minor = 5}}, limits);
  compilation.intermediate = source;
  if (!run.output.empty()) {
    addModule(compilation, std::move(run.output));
    compilation.note = "`emit` includes glslang, which read the GLSL";
    return {};
  }
  const std::string_view error = glsl::firstErrorIn(run.log);
  if (error.empty() || contains(run.log, "extension not supported") ||
      std::atoi(glslang.version().c_str()) < kOldestTrustedGlslang) {
    return fmt::format("glslang {} cannot read it", glslang.version());
  }
  compilation.failure = {
      std::string(kEmitStep),
      {.verdict = oracle::Verdict::Invalid,
       .detail = fmt::format("glslang {} rejects it: {}", glslang.version(), error)},
      run.log};
  return {};
} catch (const ir::Error& error) {
  return error.what();
}

} // namespace

void requireSlangTarget(std::string_view target) {
  if (slang::isOneOf(target, " spirv glsl hlsl wgsl metal cuda cpp ")) return;
  throw UsageError(fmt::format("slangc is not checked with `-target {}`; choose from spirv, glsl, "
                               "hlsl, wgsl, metal, cuda and cpp",
                               target));
}

void addSlangOutput(Compilation& compilation, std::string_view target, std::string_view stage,
                    std::string output, const Limits& limits) {
  std::string obstacle;
  if (target == "spirv") {
    addModule(compilation, std::move(output));
  } else if (target == "glsl") {
    obstacle = addGlsl(compilation, stage, std::move(output), limits);
  } else if (target == "cpp") {
    compilation.execute = [text = std::move(output), limits](
                              const ir::Inst& entry, const std::vector<oracle::Input>& inputs) {
      return runAsCpp(text, entry, inputs, limits);
    };
  } else {
    obstacle = fmt::format("passproof has no reader for {}", target);
  }
  if (!obstacle.empty()) compilation.note = "the emitted text was not checked: " + obstacle;
  compilation.plannedSteps =
      compilation.snapshots.size() + (compilation.execute || compilation.failure ? 1 : 0);
}

} // namespace passproof::fuzz
