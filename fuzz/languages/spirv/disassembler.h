#pragma once

#include <string>

#include "passproof/fuzz/languages/program.h"

namespace passproof::fuzz {

/// As `asText`, but a binary that is too new for the linked tools goes to a spirv-dis: the one
/// beside `exe`, or with the tools on PATH. `exe` is empty or from the command line, never from a
/// file. Throws `Interrupted`.
Program disassembled(const Program& program, const std::string& exe = {});

} // namespace passproof::fuzz
