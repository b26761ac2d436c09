#include "passproof/oracle/statics/reads.h"

#include <vector>

namespace passproof::oracle {

bool mayBeRead(const ir::Inst& pointer) {
  std::vector<const ir::Inst*> pending{&pointer};
  while (!pending.empty()) {
    const ir::Inst* next = pending.back();
    pending.pop_back();
    for (const ir::Use* use : next->uses()) {
      if (use->user()->is(ir::Op::Address)) {
        pending.push_back(use->user());
      } else if (!use->user()->is(ir::Op::Store)) {
        return true;
      }
    }
  }
  return false;
}

} // namespace passproof::oracle
