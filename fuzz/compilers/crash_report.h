#pragma once

#include <string>
#include <string_view>

// Tells what a compiler says of itself from what it quotes of its user's program.

namespace passproof::fuzz {

/// Without colours, and without the excerpts of source that diagnostics show. A label under such
/// an excerpt goes too, since it may hold a message that the program chose.
std::string withoutQuotedSource(std::string_view log);

/// The line in which a sanitizer, an assertion or an uncaught exception says what went wrong; empty
/// if there is none. It must have the form that such a runtime gives it, and its words must not
/// come from `given`, which is what the compiler was given to read.
std::string reportOfCrash(std::string_view log, std::string_view given = {});

} // namespace passproof::fuzz
