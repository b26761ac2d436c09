#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "passproof/fuzz/findings/signature.h"

// A reduced fault's cause in one line, as an engine target prints it and reads it back:
// `VERDICT in PASS (REWRITE) SYMPTOM`, such as `mismatch in peephole (sdiv -> ashr)`.

namespace passproof::fuzz {

inline constexpr std::string_view kHashMark = "FuzzerHash=";

std::string causeLineOf(const Result& fault);
/// ClusterFuzz merges crashes whose lines are merely alike, unless they hold `FuzzerHash=`. It also
/// cuts a line short and blanks its numbers, so the hash comes first, and is of letters.
std::string withHash(const std::string& line);
std::string_view withoutHash(std::string_view line);

/// Unset unless it is such a line.
std::optional<Signature> parseCauseLine(std::string_view line, const std::string& compiler);

/// The start of such a line, which names no cause.
std::string verdictAndPass(oracle::Verdict verdict, const std::string& pass);
bool namesVerdictAndPass(std::string_view line);

} // namespace passproof::fuzz
