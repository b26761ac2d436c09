#pragma once

#include "passproof/fuzz/compilers/compiler.h"

namespace passproof::fuzz {

/// Runs the linked spirv-opt on a binary, in this process. Throws `UsageError` for an unknown pass.
Compilation optimiseHere(const Program& program, const PassList& passes);

/// The same passes, with each pipeline spelt out.
PassList stepsHere(const PassList& passes);
/// Those that campaigns draw on, but that the linked release lacks.
PassList passesMissingHere();

} // namespace passproof::fuzz
