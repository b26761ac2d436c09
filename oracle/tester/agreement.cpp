#include "passproof/oracle/tester/agreement.h"

#include <cmath>

#include "passproof/ir/scalar.h"

namespace passproof::oracle {
namespace {

Interval rangeOf(SeenWord word) {
  return word.cell.hasInterval() ? word.run.intervals[word.cell.interval()]
                                 : Interval::point(ir::floatFromBits(word.cell.bits, 32));
}

bool isVague(SeenWord word) {
  return word.cell.hasInterval() && !rangeOf(word).isTelling();
}

/// Whether `after` is no float that `before` may be.
bool excludes(SeenWord before, SeenWord after) {
  const Interval seen = rangeOf(after);
  if (!rangeOf(before).overlaps(seen)) return true;
  if (!before.cell.hasInterval()) return false;
  const Interval gap = before.run.floats.spreadOf(before.cell.interval()).gap;
  return gap.low < seen.low && seen.high < gap.high;
}

} // namespace

Agreement agreementOf(SeenWord before, SeenWord after) {
  const Cell old = before.cell;
  const Cell fresh = after.cell;
  if (old.isUnknown() || fresh.isUnknown()) {
    const bool differs = ((old.bits ^ fresh.bits) & old.settledBits() & fresh.settledBits()) != 0;
    return differs ? Agreement::Differs : Agreement::Unknown;
  }
  const std::uint64_t defined = ~old.undefinedBits(32) & UINT32_MAX;
  bool isOpen = (fresh.undefinedBits(32) & defined) != 0;
  bool differs = false;
  if (old.hasInterval() || fresh.hasInterval()) {
    differs = defined == UINT32_MAX && excludes(before, after);
    if (!differs && !isOpen && (isVague(before) || isVague(after))) return Agreement::Unknown;
  } else if (old.isAnyNan()) {
    isOpen = isOpen || (fresh.doubt != 0 && !fresh.isAnyNan());
    differs = !std::isnan(ir::floatFromBits(fresh.bits, 32));
  } else {
    differs = ((old.bits ^ fresh.bits) & defined) != 0;
  }
  if (differs) return Agreement::Differs;
  return isOpen ? Agreement::DependsOnChoice : Agreement::Agrees;
}

} // namespace passproof::oracle
