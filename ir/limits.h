#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "passproof/ir/error.h"

// What the readers take. Each is far above real shaders; docs/formats.md lists them for users.

namespace passproof::ir {

inline constexpr std::size_t kMostInstructions = 500'000;
/// In IR text, where each costs far more memory than its few bytes.
inline constexpr std::size_t kMostTextOperands = 2'000'000;
/// In IR text: functions, structs and all else that stands outside a function.
inline constexpr std::size_t kMostDefinitions = 20'000;
/// Of types, constants, brackets and braces.
inline constexpr std::size_t kDeepestNesting = 256;
/// Scalars, structs and arrays in a type, with each member written out and one element of an array.
inline constexpr std::size_t kMostTypeParts = 100'000;
inline constexpr std::size_t kDeepestCalls = 256;
/// In one function.
inline constexpr std::size_t kMostBlocks = 20'000;
// These two are SPIR-V's own universal limits.
inline constexpr std::size_t kDeepestControlFlow = 1023;
inline constexpr std::uint32_t kLargestIdBound = 4'194'303;

/// Input that may be well formed, but is too large or too deep to be read.
class PastLimit : public Error {
public:
  /// `what` follows the number, as in "instructions".
  PastLimit(std::size_t limit, std::string_view what, Position position = {})
      : Error("it has more than " + std::to_string(limit) + " " + std::string(what) +
                  ", which is passproof's limit",
              position) {}
};

} // namespace passproof::ir
