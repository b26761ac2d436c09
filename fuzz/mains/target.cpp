#include <cstdlib>

#include "passproof/fuzz/campaign/driver/spool.h"
#include "passproof/fuzz/campaign/engine/coverage.h"
#include "passproof/fuzz/campaign/engine/engine.h"
#include "passproof/fuzz/compilers/builtin/linked/passes.h"
#include "passproof/fuzz/compilers/builtin/worker/serve.h"
#include "passproof/fuzz/compilers/spirv_opt/linked/optimizer.h"
#include "passproof/fuzz/compilers/spirv_opt/spirv_opt.h"
#include "passproof/pass.h"

namespace passproof::fuzz {
namespace {

std::unique_ptr<LinkedCompiler> linkedCompilerNamed(const std::string& name) {
  if (name == Builtin::kName) return std::make_unique<LinkedPasses>(ownPasses(), publishCoverage);
  if (name == SpirvOpt::kName) return std::make_unique<LinkedOptimizer>();
  throw UsageError("$" + std::string(kCompilerVariable) + " must be builtin or spirv-opt");
}

/// The build names the compiler and the passes.
TargetOptions targetOptions() {
  return {.compiler =
              linkedCompilerNamed(fromEnvironment(kCompilerVariable, PASSPROOF_TARGET_COMPILER)),
          .lowerer = std::make_unique<LinkedPasses>(ownPasses()),
          .passes = fromEnvironment(kPassesVariable, PASSPROOF_TARGET_PASSES)};
}

} // namespace
} // namespace passproof::fuzz

/// A target starts itself again as a worker, to reduce a fault.
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  using namespace passproof::fuzz;
  if (!fromEnvironment(kAsWorkerVariable).empty()) std::_Exit(serveWorker(passproof::ownPasses()));
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return passproof::fuzz::fuzzOneInput({data, size}, passproof::fuzz::targetOptions);
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
  return passproof::fuzz::mutateInput(data, size, room, seed);
}
