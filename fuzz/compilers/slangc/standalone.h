#pragma once

#include <optional>

#include "passproof/fuzz/compilers/slangc/slangc.h"

namespace passproof::fuzz::slang {

/// The source as one file, with what it imports and includes pasted in and its macros expanded.
/// Unset if there is nothing of the kind. Modules that reuse a name may no longer compile so.
std::optional<Program> standingAlone(const Program& source, const Slangc& slangc);

} // namespace passproof::fuzz::slang
