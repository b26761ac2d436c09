#include "passproof/fuzz/compilers/registry.h"
#include "passproof/fuzz/compilers/spirv_cross/spirv_cross.h"
#include "passproof/fuzz/compilers/spirv_cross/survey.h"
#include "passproof/ir/error.h"

namespace passproof::fuzz {
namespace {

Toolchain makeSpirvCross(const CompilerChoice& choice, Format /*offered*/) {
  auto compiler = std::make_unique<SpirvCross>(choice.exe, choice.flags);
  // A validator from before this release may not know all that a current glslang writes.
  SpirvTools tools = SpirvTools::forOptimizer(compiler->glslang().path(), "2024.1");
  return {std::move(compiler), std::move(tools)};
}

Recipe reproduceRoundTrip(const Result& fault) try {
  const cross::Survey survey = cross::surveyOf(SpirvTools().words(*fault.original));
  std::vector<std::string> there = spirvCrossFlagsFor(fault.compiler->flags);
  there.emplace(there.begin(), SpirvCross::kName);
  there.insert(there.end(), {"reduced.spv", "--output", "out.glsl"});
  std::vector<std::string> back = glsl::argumentsFor(survey.targets.at(0));
  back.emplace(back.begin(), "glslang");
  back.insert(back.end(), {"out.glsl", "-o", "out.spv"});
  return recipeForSpirv(fault, {there, back});
} catch (const ir::Error&) {
  // It is too new for the linked assembler.
  return {};
}

/// GLSL has no phis, so they go from every loop, and that tells nothing.
void sharpenRoundTrip(const Result& fault, Rewrite& rewrite) try {
  const WordSet hurdles = cross::surveyOf(SpirvTools().words(*fault.before)).loopHurdles;
  rewrite.touched.insert(hurdles.begin(), hurdles.end());
  if (rewrite.from == WordSet{"Phi"} && !hurdles.empty()) rewrite.from = hurdles;
} catch (const ir::Error&) { // NOLINT(bugprone-empty-catch): a user may have edited it.
}

} // namespace

Adapter spirvCrossAdapter() {
  return {.name = SpirvCross::kName,
          .format = Format::Spirv,
          .make = makeSpirvCross,
          .reproduce = reproduceRoundTrip,
          // Several programs in a hundred go wrong.
          .reducingShare = 0.5,
          // It refuses any flag that could do harm.
          .objectionTo = [](const std::vector<std::string>&) { return std::string(); },
          .sharpen = sharpenRoundTrip};
}

} // namespace passproof::fuzz
