#include "passproof/fuzz/compilers/builtin/linked/passes.h"

#include <algorithm>
#include <filesystem>

#include "passproof/fuzz/compilers/builtin/worker/steps.h"
#include "passproof/passes/registry.h"

namespace passproof::fuzz {

CompilerInfo LinkedPasses::info() const {
  static const std::string kPath = std::filesystem::read_symlink("/proc/self/exe");
  return {.name = std::string(Builtin::kName), .path = kPath};
}

Compilation LinkedPasses::compile(const Program& program, const PassList& passes,
                                  const Limits& /*limits*/) {
  Compilation compilation{.plannedSteps = passes.size()};
  runSteps(table_, program.bytes, passes, [&](const Report& report) {
    if (afterStep_) afterStep_();
    if (report.kind == Report::Kind::Loaded) return;
    recordStep(compilation, passes[compilation.snapshots.size()], report);
  });
  return compilation;
}

PassList LinkedPasses::choose(const PassList& named, const Draw& draw) {
  return stepsOf(endingInSpirv(named.empty() ? table_.orderFrom(draw.bytes.value_or("")) : named));
}

PassList LinkedPasses::stepsOf(const PassList& passes) const {
  const auto pipelines = passes::allPipelines();
  PassList steps;
  for (const std::string& name : passes) {
    const auto found = std::ranges::find(pipelines, name, &passes::Pipeline::name);
    if (found == pipelines.end()) {
      steps.push_back(name);
    } else {
      steps.insert(steps.end(), found->passes.begin(), found->passes.end());
    }
  }
  return steps;
}

} // namespace passproof::fuzz
