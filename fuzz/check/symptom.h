#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "passproof/fuzz/compilers/result.h"

// What stays the same about a fault when the program changes.

namespace passproof::fuzz {

/// One mistake can be a `mismatch` or `new-ub`, as the input has it. Likewise a pass that never
/// stops passes whichever of its limits comes first.
enum class FaultKind : std::uint8_t { WrongResult, Invalid, Crash, Runaway };

FaultKind kindOf(oracle::Verdict verdict, const Cause& cause = {});
inline FaultKind kindOf(const Result& fault) {
  return kindOf(fault.verdict(), fault.cause);
}
inline FaultKind kindOf(const Failure& fault) {
  return kindOf(fault.judgement.verdict, fault.cause);
}

/// Whether it is a wrong result that no two snapshots can show.
bool blamesFrontEnd(const Result& fault);
/// Whether it is a crash that the compiler put into words, which name its place as a stack would.
bool isInternalError(const Result& fault);

/// The innermost frames of the first stack in a sanitizer's report, less those of the run-time
/// libraries: functions, or else offsets.
std::vector<std::string> stackIn(std::string_view log);

/// The kind of type that a complaint of the verifier is about, such as `array`. Mostly empty.
std::string subjectOf(const Result& fault);

/// A crash's cause and stack, or a validator's complaint, without what names or counts a part of
/// the program. Empty for other faults.
std::string symptomOf(const Result& fault);

} // namespace passproof::fuzz
