#include "passproof/oracle/interpreter/crowd/overlaps.h"

#include <fmt/format.h>

#include "passproof/ir/text.h"

namespace passproof::oracle {

bool Overlaps::clash(const Reference& one, const Reference& other) const {
  if (!one.isRestricted && !other.isRestricted) return false;
  if (one.origin == other.origin && one.call == other.call) return false;
  if (isWary_ || one.call == 0 || other.call == 0) return true;
  return one.origin && other.origin && one.call == other.call;
}

std::string Overlaps::touch(const Spot& spot, const Touch& access, const Reference& reference) {
  std::vector<Use>& uses = uses_[spot];
  if (!uses.empty() && uses.back().invocation != access.invocation) uses.clear();
  bool isKnown = false;
  for (const Use& use : uses) {
    isKnown = isKnown || (use.place == access.place && use.reference.call == reference.call &&
                          use.reference.origin == reference.origin && use.bytes == access.bytes);
    if ((use.writes || access.writes) && (use.bytes & access.bytes) != 0 &&
        clash(use.reference, reference)) {
      return fmt::format(
          "{} is reached by two names that are not both marked as aliased: at {}, and at {}",
          describe(spot), ir::describe(*use.place), ir::describe(*access.place));
    }
  }
  if (!isKnown)
    uses.push_back({reference, access.invocation, access.place, access.bytes, access.writes});
  return {};
}

} // namespace passproof::oracle
