#pragma once

#include <string>

#include "passproof/fuzz/languages/program.h"

namespace passproof::fuzz {

/// Where the instruction at this word of a binary came from: its file, line and text if the module
/// has debug information. Else it is the line of `program` if that is assembly, or just the
/// instruction.
std::string placeOfWord(const std::string& binary, std::size_t word, const Program& program,
                        const std::string& name);

/// Gives the file that the debug information calls `path` another name.
std::string withFileRenamed(const std::string& binary, const std::string& path,
                            const std::string& name);

} // namespace passproof::fuzz
