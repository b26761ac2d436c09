#include "passproof/fuzz/engine/engine.h"
#include "passproof/pass.h"

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  passproof::fuzz::serveIfAskedTo(passproof::ownPasses());
  return 0;
}

// The build names the compiler and the passes.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::vector<passproof::Pass> own = passproof::ownPasses();
  return passproof::fuzz::fuzzOneInput(
      {data, size},
      {.compiler = PASSPROOF_TARGET_COMPILER, .passes = PASSPROOF_TARGET_PASSES, .ownPasses = own});
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
  return passproof::fuzz::mutateInput(data, size, room, seed);
}
