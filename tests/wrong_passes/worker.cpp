#include <array>

#include "passes.h"
#include "passproof/fuzz/worker/serve.h"

int main() {
  using namespace passproof;
  using wrong::byName;
  const std::array own = {
      passes::Pass{.name = "add-to-sub", .help = "Confuse two opcodes", .run = wrong::addToSub},
      byName("commute", wrong::commute),
      byName("assume-no-wrap", wrong::assumeNoWrap),
      byName("add-bool", wrong::addBool),
      byName("skip-bit-operations", wrong::skipBitOperations),
      byName("commute-in-secret", wrong::commuteInSecret),
      byName("use-after-free", wrong::useAfterFree),
      byName("fail-assertion", wrong::failAssertion),
      byName("spin", wrong::spin),
      byName("dawdle", wrong::dawdle),
      byName("block", wrong::block),
      byName("hoard", wrong::hoard),
      byName("decline", wrong::decline),
      byName("chatter", wrong::chatter),
  };
  return fuzz::serveWorker(own);
}
