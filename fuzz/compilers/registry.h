#pragma once

#include <span>

#include "passproof/fuzz/compilers/adapter.h"

namespace passproof::fuzz {

#define COMPILER(adapter) Adapter adapter();
#include "passproof/fuzz/compilers/registry.def"
#undef COMPILER

std::span<const Adapter> allAdapters();

/// As `--compiler` takes them.
std::vector<std::string> compilerNames();

/// For a name that is empty, or from a newer passproof, it has the defaults and no `make`.
const Adapter& adapterNamed(std::string_view name);

/// That of the compiler which gave a result.
const Adapter& adapterOf(const Result& result);

/// The compiler that a program of this format goes to when none is named.
const Adapter& usualCompilerFor(Format format);

/// Throws as `Adapter::make` does, and `UsageError` if there is no such compiler.
Toolchain makeToolchain(std::string_view name, const CompilerChoice& choice, Format offered);

/// Runs the built-in passes that turn IR text into SPIR-V.
Compilation lowerToSpirv(Toolchain& toolchain, const Program& program);

/// Format 1 of a finding has no field for a crash's cause, so this reads it off the detail.
Cause causeOfStored(const oracle::Judgement& fault);

} // namespace passproof::fuzz
