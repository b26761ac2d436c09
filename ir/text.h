#pragma once

#include <string>
#include <string_view>

#include "passproof/ir/module.h"

namespace passproof::ir {

/// The text form starts with these two, as in `passproof-ir 1`.
inline constexpr std::string_view kTextMagic = "passproof-ir";
inline constexpr unsigned kTextVersion = 1;

/// Whether `source` starts, after any comments, as the text form does.
bool looksLikeIr(std::string_view source);

/// Throws `Error`, with a position. The result still has to be verified.
Module parse(std::string_view source);

/// Parsing this and printing again gives the same text. Works on malformed modules too.
std::string print(const Module& module);

/// Any instruction, with its children, under the names that it has in its module's text.
std::string print(const Inst& inst);

/// A value as it appears among operands, such as `%sum` or `array<u32, 3>`.
std::string printOperand(const Inst& value);

/// For messages: an instruction's first line and the definition around it.
std::string describe(const Inst& inst);

} // namespace passproof::ir
