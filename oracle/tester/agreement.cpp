#include "passproof/oracle/tester/agreement.h"

#include <cmath>

#include "passproof/ir/scalar.h"

namespace passproof::oracle {
namespace {

/// Whether two words differ only in the sign of 16-, 32- or 64-bit zeros.
bool differInSignOfZero(std::uint64_t left, std::uint64_t right) {
  const auto isHalfAlike = [&](unsigned shift) {
    return ((left ^ right) >> shift & 0xFFFFU) == 0 || ((left | right) >> shift & 0x7FFFU) == 0;
  };
  return isHalfAlike(0) && isHalfAlike(16);
}

bool differIn(std::uint64_t mask, SeenWord before, SeenWord after) {
  if (((before.cell.bits ^ after.cell.bits) & mask) == 0) return false;
  const bool ignoresSigns = before.run.metUnsignedZero || after.run.metUnsignedZero;
  return !ignoresSigns || !differInSignOfZero(before.cell.bits & mask, after.cell.bits & mask);
}

Interval rangeOf(SeenWord word) {
  return word.cell.hasInterval() ? word.run.intervals[word.cell.interval()]
                                 : Interval::point(ir::floatFromBits(word.cell.bits, 32));
}

} // namespace

Agreement agreementOf(SeenWord before, SeenWord after) {
  const Cell old = before.cell;
  const Cell fresh = after.cell;
  if (old.isUnknown() || fresh.isUnknown()) {
    return differIn(old.settledBits() & fresh.settledBits(), before, after) ? Agreement::Differs
                                                                            : Agreement::Unknown;
  }
  const std::uint64_t defined = ~old.undefinedBits(32) & UINT32_MAX;
  bool isOpen = (fresh.undefinedBits(32) & defined) != 0;
  bool differs = false;
  if (old.hasInterval() || fresh.hasInterval()) {
    differs = defined == UINT32_MAX && !rangeOf(before).overlaps(rangeOf(after));
  } else if (old.isAnyNan()) {
    isOpen = isOpen || (fresh.doubt != 0 && !fresh.isAnyNan());
    differs = !std::isnan(ir::floatFromBits(fresh.bits, 32));
  } else {
    differs = differIn(defined, before, after);
  }
  if (differs) return Agreement::Differs;
  return isOpen ? Agreement::DependsOnChoice : Agreement::Agrees;
}

} // namespace passproof::oracle
