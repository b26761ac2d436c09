#pragma once

#include <vector>

#include "passproof/fuzz/generator/byte_source.h"
#include "passproof/ir/module.h"

// An edit knows only enough of the IR's rules to be often right. The verifier has the last word.

namespace passproof::fuzz::edits {

/// The part of a module that one edit may change.
struct Site {
  ir::Module& module;
  ByteSource& source;
  /// Ordered instructions.
  std::vector<ir::Inst*> insts;

  /// Null if none fits.
  template <typename Fits> ir::Inst* pick(const Fits& fits) {
    std::vector<ir::Inst*> found;
    for (ir::Inst* inst : insts) {
      if (fits(*inst)) found.push_back(inst);
    }
    return found.empty() ? nullptr : source.pick(found);
  }
};

// Each returns false if it found nothing to change, and then has changed nothing.

// Of one instruction (details.cpp).
bool replaceOperand(Site& site);
bool swapOperands(Site& site);
bool changeOpcode(Site& site);
bool changeSignedness(Site& site);
bool toggleFlag(Site& site);
bool toggleDecoration(Site& site);
/// Any one of the above.
bool changeDetail(Site& site);

// Of which instructions there are, and where (structure.cpp).
bool duplicate(Site& site);
bool stackOperation(Site& site);
bool reorder(Site& site);
bool moveOutward(Site& site);
bool swapEntries(Site& site);
bool throughMemory(Site& site);
bool remove(Site& site);

} // namespace passproof::fuzz::edits
