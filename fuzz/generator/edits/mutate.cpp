#include "passproof/fuzz/generator/edits/mutate.h"

#include <algorithm>

#include "passproof/fuzz/generator/edits/edits.h"
#include "passproof/ir/clone.h"
#include "passproof/ir/verify.h"
#include "passproof/ir/walk.h"
#include "passproof/oracle/tester/inputs.h"

namespace passproof::fuzz {
namespace {

constexpr std::array kEdits = {
    edits::changeDetail, edits::changeDetail, edits::changeDetail,      edits::changeDetail,
    edits::changeDetail, edits::duplicate,    edits::duplicate,         edits::duplicate,
    edits::reorder,      edits::reorder,      edits::stackOperation,    edits::moveOutward,
    edits::swapEntries,  edits::remove,       edits::passThroughMemory,
};

constexpr std::array kDetours = {
    edits::outline,
    edits::outline,
    edits::outline,
    edits::generalise,
    edits::generalise,
    edits::callIndirectly,
    edits::probeTypes,
    edits::probeTypes,
    edits::guardOperations,
    edits::addParameters,
    edits::nestGenerics,
    edits::chooseTablesAtRunTime,
    edits::chooseTablesAtRunTime,
    edits::wrapInLoops,
    edits::wrapInLoops,
    edits::passThroughMemory,
    edits::passThroughComposites,
    edits::passThroughBranches,
};

/// A run that does not end costs the oracle all its fuel, and one that is never defined shows
/// nothing.
bool isWorthTesting(const ir::Inst& entry) {
  constexpr std::uint64_t kFuel = 1U << 15U;
  constexpr int kInputs = 5;
  using Status = oracle::Observation::Status;
  oracle::Trial trial(entry, entry);
  oracle::InputSource inputs(trial);
  oracle::Input input;
  bool isDefined = false;
  for (int index = 0; index < kInputs; ++index) {
    inputs.next(input, index == 0);
    const oracle::Observation* seen = &trial.runBefore(input, kFuel);
    while (!seen->finished() && inputs.lengthen(input, *seen, kFuel / 32)) {
      seen = &trial.runBefore(input, kFuel);
    }
    if (!seen->finished() && seen->status != Status::UndefinedBehaviour) return false;
    isDefined = isDefined || (seen->finished() && seen->conflict.empty());
  }
  return isDefined;
}

bool isAcceptable(const ir::Module& module) try {
  ir::verify(module);
  const std::vector<ir::Inst*> roots = module.roots();
  return !roots.empty() &&
         std::ranges::all_of(roots, [](const ir::Inst* root) { return isWorthTesting(*root); });
} catch (const ir::Error&) {
  return false;
}

bool applyEdits(std::span<bool (*const)(edits::Site&)> kinds, ir::Module& module,
                ByteSource& source) {
  constexpr int kMostTries = 8;
  constexpr std::size_t kEditBytes = 9;
  std::uint32_t wanted = source.pick({1U, 1U, 2U, 3U});
  bool changed = false;
  for (int tries = 0; tries < kMostTries && wanted > 0; ++tries) {
    ir::Module mutant = ir::cloneModule(module);
    ByteSource own = source.split(kEditBytes);
    edits::Site site{mutant, own, ir::descendants(*mutant.root())};
    try {
      if (!own.pick(kinds)(site) || !isAcceptable(mutant)) continue;
    } catch (const ir::Error&) {
      // It asked for a type that its first half had made endless.
      continue;
    }
    module = std::move(mutant);
    changed = true;
    --wanted;
  }
  return changed;
}

} // namespace

bool mutate(ir::Module& module, ByteSource& source) {
  return applyEdits(kEdits, module, source);
}

void addDetours(ir::Module& module, ByteSource& source) {
  applyEdits(kDetours, module, source);
}

} // namespace passproof::fuzz
