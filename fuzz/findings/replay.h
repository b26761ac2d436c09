#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "passproof/fuzz/check/checker.h"
#include "passproof/fuzz/findings/folder.h"

namespace passproof::fuzz {

enum class Presence : std::uint8_t { Gone, Present, Unknown };

struct Replayed {
  Presence presence = Presence::Unknown;
  /// Why it is unknown, or what was run in place of the finding's own passes.
  std::string note;
  /// Unset if nothing could be run.
  std::optional<Result> result;
};

/// Fills in what `given` leaves open from a finding: the compiler's name and flags, the limits and
/// the validator's rules. No program to run is ever taken from a file, so for a finding of a
/// command it throws `UsageError` unless `given` has one. Passes among the flags that are
/// given count as if `-p` had named them.
CheckSettings settingsFor(const StoredFinding& finding, CheckSettings given);

/// Whether `checker`'s compiler has the fault, judging by its final output alone. `passes`, unless
/// empty, are run in place of the finding's own.
Replayed replay(Checker& checker, const StoredFinding& finding, const PassList& passes = {});

/// Runs a finding pass by pass, and gives it with the fault and the signature that it has now.
/// Unset if it shows no fault of its kind.
std::optional<StoredFinding> refreshed(Checker& checker, StoredFinding finding);

} // namespace passproof::fuzz
