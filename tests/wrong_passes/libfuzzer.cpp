#include "passes.h"
#include "passproof/fuzz/engine/engine.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace passproof;
  const passes::Pass own{
      .name = "add-to-sub", .help = "Confuse two opcodes", .run = wrong::addToSub};
  return fuzz::fuzzOneInput({data, size}, {&own, 1});
}
