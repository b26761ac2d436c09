#include "passproof/fuzz/compilers/builtin/linked/passes.h"

#include <algorithm>
#include <filesystem>

#include "passproof/fuzz/compilers/builtin/worker/fingerprint.h"
#include "passproof/fuzz/compilers/builtin/worker/steps.h"
#include "passproof/fuzz/support/heap.h"
#include "passproof/ir/clone.h"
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
    if (report.kind == Report::Kind::Loaded) return;
    recordStep(compilation, passes[compilation.snapshots.size()], report);
  });
  return compilation;
}

Ends LinkedPasses::runToEnd(const Sample& sample, const Observer& observer) {
  Ends ends;
  {
    const HeapChoice heap(Heap::Checked);
    ends.module = ir::cloneModule(*sample.module);
  }
  ir::Module& module = *ends.module;
  std::uint64_t latest = fingerprint(module);
  for (const std::string& name : sample.passes) {
    if (name == kEmitStep || !ends.isInOrder) break;
    const passes::Pass& pass = table_.find(name);
    std::optional<passes::Changed> claim;
    observer([&] {
      try {
        const HeapChoice heap(Heap::Checked);
        claim = passes::runPass(pass, module);
      } catch (const ir::Error&) {
        claim.reset();
      }
    });
    const std::uint64_t earlier = std::exchange(latest, fingerprint(module));
    const bool changed = earlier != latest;
    ends.changes.push_back(changed);
    ends.isInOrder = claim && (claim == passes::Changed::Yes || !changed);
  }
  return ends;
}

PassList LinkedPasses::choose(const PassList& named, const Draw& draw) {
  return stepsOf(wholeOrder(offered_, named, draw.forPasses()));
}

Sample LinkedPasses::sample(const PassList& named, const Draw& draw) {
  Sample sample = aimedSample(offered_, named, draw);
  sample.passes = stepsOf(sample.passes);
  return sample;
}

Sample LinkedPasses::sampleLike(const Program& model, const PassList& named, const Draw& draw) {
  Sample sample = mutantSample(offered_, model, named, draw);
  sample.passes = stepsOf(sample.passes);
  return sample;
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
