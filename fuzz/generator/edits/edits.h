#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "passproof/fuzz/generator/byte_source.h"
#include "passproof/ir/builder.h"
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

  /// About half of those that fit, in their order, but at least one and at most `most`.
  template <typename Fits> std::vector<ir::Inst*> pickMany(std::size_t most, const Fits& fits) {
    std::vector<ir::Inst*> found;
    for (ir::Inst* inst : insts) {
      if (fits(*inst)) found.push_back(inst);
    }
    const std::size_t wanted = std::min(most, (found.size() + 1 + source.below(2)) / 2);
    while (found.size() > wanted) found.erase(found.begin() + source.below(found.size()));
    return found;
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

bool remove(Site& site);

/// Puts what `make` gives between a value and all of its users.
void interpose(ir::Inst* value, const std::function<ir::Inst*(ir::Builder&)>& make);

// Detours, each of which is taken in many places (detours_by_call.cpp and detours_in_place.cpp).
bool outline(Site& site);
bool generalise(Site& site);
bool addParameters(Site& site);
bool nestGenerics(Site& site);
bool callIndirectly(Site& site);
bool chooseTablesAtRunTime(Site& site);
bool guardOperations(Site& site);
bool wrapInLoops(Site& site);
bool passThroughMemory(Site& site);
bool passThroughComposites(Site& site);
bool passThroughBranches(Site& site);

/// Compares types as the program meets them, and gives out the answers (type_probes.cpp).
bool probeTypes(Site& site);

/// A new `u32` input, read at the builder's place.
ir::Inst* newInput(ir::Builder& builder);
/// True on about half of all inputs.
ir::Inst* newCondition(ir::Builder& builder);

} // namespace passproof::fuzz::edits
