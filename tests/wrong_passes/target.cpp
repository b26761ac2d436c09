#include <array>

#include "passes.h"
#include "passproof/fuzz/engine/engine.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace passproof;
  static const std::array own = {
      passes::Pass{.name = "add-to-sub", .help = "Confuse two opcodes", .run = wrong::addToSub},
      wrong::byName("use-after-free", wrong::useAfterFree),
      wrong::byName("fail-assertion", wrong::failAssertion),
  };
  return fuzz::fuzzOneInput({data, size}, {.ownPasses = own});
}
