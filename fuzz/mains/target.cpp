#include <cstdlib>

#include "passproof/fuzz/campaign/driver/afl_mutator.h"
#include "passproof/fuzz/campaign/engine/engine.h"
#include "passproof/fuzz/compilers/builtin/linked/passes.h"
#include "passproof/fuzz/compilers/builtin/worker/serve.h"
#include "passproof/fuzz/compilers/spirv_opt/linked/optimizer.h"
#include "passproof/fuzz/compilers/spirv_opt/spirv_opt.h"
#include "passproof/pass.h"

namespace passproof::fuzz {
namespace {

std::unique_ptr<LinkedCompiler> linkedCompilerNamed(const std::string& name) {
  if (name == Builtin::kName) return std::make_unique<LinkedPasses>(ownPasses());
  // With no spool, it runs alone, as under a fuzzing service.
  if (name == SpirvOpt::kName)
    return std::make_unique<LinkedOptimizer>(fromEnvironment(kSpoolVariable).empty());
  throw UsageError("$" + std::string(kCompilerVariable) + " must be builtin or spirv-opt");
}

/// The build names the compiler and the passes.
TargetOptions targetOptions() {
  return {.compiler =
              linkedCompilerNamed(fromEnvironment(kCompilerVariable, PASSPROOF_TARGET_COMPILER)),
          .lowerer = std::make_unique<LinkedPasses>(ownPasses()),
          .passes = fromEnvironment(kPassesVariable, PASSPROOF_TARGET_PASSES)};
}

/// An engine passes nothing from one input to the next. It is made when first needed, so that under
/// AFL++ each process has its own.
Target& target() {
  static Target only(targetOptions());
  return only;
}

std::string_view asChars(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

} // namespace
} // namespace passproof::fuzz

using namespace passproof::fuzz; // NOLINT(google-build-using-namespace)

/// A target is started again as a worker, to reduce a fault, and as the mutator of AFL++.
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  if (!fromEnvironment(kAsWorkerVariable).empty()) std::_Exit(serveWorker(passproof::ownPasses()));
  if (fromEnvironment(kAsMutatorVariable).empty()) return 0;
  target().mutator().serve();
  std::_Exit(EXIT_SUCCESS);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return target().run(asChars(data, size));
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
  const std::string mutant = target().mutator().mutantOf(asChars(data, size), {}, room, seed);
  return mutant.copy(reinterpret_cast<char*>(data), room);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* data, std::size_t size,
                                                 const std::uint8_t* donor, std::size_t donorSize,
                                                 std::uint8_t* output, std::size_t room,
                                                 unsigned seed) {
  const std::string mutant =
      target().mutator().mutantOf(asChars(data, size), asChars(donor, donorSize), room, seed);
  return mutant.copy(reinterpret_cast<char*>(output), room);
}
