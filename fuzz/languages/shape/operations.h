#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace passproof::fuzz {

/// How much it tells about a mistake that a reduced program still has an operation. The more
/// telling come first. The later ones are often there only to make a constant, to count a loop's
/// rounds, or to carry a value to an output.
enum class Weight : std::uint8_t {
  Rare,
  Shift,
  Logic,
  Counting,
  FloatConversion,
  SignExtension,
  Resizing,
  /// Up to here, an operation is arithmetic.
  Structure,
  Carrier,
  Declaration,
  /// Every program has it.
  None,
};

/// These take a name as IR text spells it, or as SPIR-V does without its `Op`.
Weight weightOf(std::string_view operation);
bool isAccess(std::string_view operation);
/// One name for the operations that one mistake tends to cover together, such as the signed and the
/// unsigned minimum.
std::string kinOf(std::string_view operation);

} // namespace passproof::fuzz
