#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace passproof::oracle {

/// Why a verdict is what it is. To add one, add a row to reasons.def.
enum class Reason : std::uint8_t {
  None,
#define REASON(enumerator, name, sentence) enumerator,
#include "passproof/oracle/reasons.def"
#undef REASON
};

/// As in JSON: `solver-budget`. Empty for `None`.
std::string_view nameOf(Reason reason);
std::string_view sentenceOf(Reason reason);
std::optional<Reason> findReason(std::string_view name);

} // namespace passproof::oracle
