#include "passproof/fuzz/check/screen.h"

#include <algorithm>

#include "passproof/ir/spirv/assembly.h"
#include "passproof/ir/spirv/import.h"
#include "passproof/ir/verify.h"

namespace passproof::fuzz {
namespace {

/// Unset if the last module is malformed, or either cannot be imported.
std::optional<oracle::Judgement> testEnds(const Sample& sample, const Ends& ends,
                                          const SpirvTools& tools, oracle::Oracle& oracle) try {
  if (ends.module) {
    ir::verify(*ends.module);
    return oracle.test(*sample.module, *ends.module);
  }
  const Reading after = Reader(tools, {}).readNext({Format::Spirv, ends.binary}, "");
  if (!after.module) return std::nullopt;
  return oracle.test(ir::spirv::import(ir::spirv::wordsFromBytes(sample.program.bytes), {}),
                     *after.module);
} catch (const ir::Error&) {
  return std::nullopt;
}

} // namespace

std::optional<std::vector<Step>> screen(Toolchain& toolchain, LinkedCompiler& compiler,
                                        const Sample& sample, oracle::Oracle& oracle,
                                        const Observer& observer) {
  const Ends ends = compiler.runToEnd(sample, observer);
  if (!ends.isInOrder) return std::nullopt;
  const auto changes = std::count(ends.changes.begin(), ends.changes.end(), true);
  const std::optional<oracle::Judgement> judgement =
      changes == 0 ? oracle::Judgement() : testEnds(sample, ends, toolchain.tools, oracle);
  if (!judgement || oracle::isFault(judgement->verdict)) return std::nullopt;

  std::vector<Step> steps;
  steps.reserve(sample.passes.size());
  for (const bool changed : ends.changes) {
    steps.push_back({.pass = sample.passes[steps.size()],
                     .judgement = changed ? *judgement : oracle::Judgement(),
                     .changed = changed,
                     .bridged = changed && changes > 1});
  }
  if (steps.size() == sample.passes.size()) return steps;
  const Result emitted = check(toolchain, languageOf(Format::Ir).from(*ends.module),
                               {std::string(kEmitStep)}, {.oracle = &oracle, .isPatient = false});
  if (emitted.steps.empty() || oracle::isFault(emitted.verdict())) return std::nullopt;
  steps.push_back(emitted.steps.front());
  return steps;
}

} // namespace passproof::fuzz
