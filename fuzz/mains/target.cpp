#include "passproof/fuzz/engine/engine.h"

// The build names the compiler and the passes.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return passproof::fuzz::fuzzOneInput(
      {data, size}, {.compiler = PASSPROOF_TARGET_COMPILER, .passes = PASSPROOF_TARGET_PASSES});
}
