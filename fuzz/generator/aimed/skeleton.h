#pragma once

#include <unordered_set>

#include "passproof/fuzz/generator/aimed/world.h"

namespace passproof::fuzz::aimed {

/// A function's blocks and terminators, with every kind of edge that the verifier allows.
/// Conditions, selectors, arguments and results are left for the code in the blocks to give.
struct Skeleton {
  /// Every way round a loop passes its test, which is an `if`.
  struct Loop {
    Inst* opener;
    /// Null if the loop has no back edge.
    Inst* test = nullptr;
    bool staysIfTrue = true;
    bool testsLast = false;
  };

  std::vector<Loop> loops;
  std::unordered_set<const Inst*> blocksInLoops;
};

/// `func` has only its first block, which is empty.
Skeleton buildSkeleton(Context& at, Inst* func, std::uint32_t constructs);

} // namespace passproof::fuzz::aimed
