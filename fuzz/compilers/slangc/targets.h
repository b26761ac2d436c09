#pragma once

#include <string>
#include <string_view>

#include "passproof/fuzz/compilers/compiler.h"

namespace passproof::fuzz {

/// Throws `UsageError` unless passproof checks this `-target`.
void requireSlangTarget(std::string_view target);

/// Ends a compilation with what slangc wrote for that target: as the step `emit` where some tool
/// can read it, and otherwise with a note. `stage` is Slang's name for it.
void addSlangOutput(Compilation& compilation, std::string_view target, std::string_view stage,
                    std::string output, const Limits& limits);

} // namespace passproof::fuzz
