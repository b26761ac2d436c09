#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "passproof/ir/module.h"

// How flags, spaces, scalar types, literals and strings are written, for both directions.

namespace passproof::ir::text {

/// By bit number.
inline constexpr std::array<std::string_view, 8> kFlagNames = {
    "nsw", "nuw", "inexact", "flush", "reassoc", "finite", "relaxed", "volatile"};

/// In the order of `Space`.
inline constexpr std::array<std::string_view, 8> kSpaceNames = {
    "function", "private", "workgroup", "storage", "uniform", "push", "input", "output"};

constexpr bool isDigit(char c) {
  return c >= '0' && c <= '9';
}

constexpr bool isWordCharacter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || isDigit(c) || c == '_';
}

/// What may follow a sigil without quotes.
constexpr bool isNameCharacter(char c) {
  return isWordCharacter(c) || c == '.';
}

/// In double quotes, with `\HH` for a quote, a backslash and any byte that is not printable ASCII.
std::string spellString(std::string_view text);

/// `bool`, `u32`, `f16` and so on.
std::string spellScalarType(Inst* type);
/// Null if `word` names no scalar type.
Inst* findScalarType(Module& module, std::string_view word);

std::string spellLiteral(const Inst& literal);
/// Throws `Error` at `position` for a malformed number, or one that does not fit its type.
Inst* readNumber(Module& module, std::string_view number, Position position);

} // namespace passproof::ir::text
