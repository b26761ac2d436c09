#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "passproof/fuzz/compilers/compiler.h"
#include "passproof/fuzz/compilers/spirv_tools.h"

namespace passproof::fuzz {

/// The compiler under test, as the command line names it. Each part may be empty.
struct CompilerChoice {
  /// Without it, the kind of the program picks one.
  std::string name;
  std::string exe;
  PassList passes;
  std::vector<std::string> flags;
};

/// A compiler, and the tools that read the SPIR-V that it writes.
struct Toolchain {
  std::unique_ptr<Compiler> compiler;
  SpirvTools tools;
};

/// As `--compiler` takes them.
std::vector<std::string> compilerNames();
/// The compiler that a program of this format goes to when none is named.
std::string_view usualCompilerFor(Format format);
/// Throws `UsageError` if there is no such compiler or the choice does not fit it, and `ir::Error`
/// if its program cannot be run. It is for programs that come as `format`.
Toolchain makeToolchain(std::string_view name, const CompilerChoice& choice, Format format);

} // namespace passproof::fuzz
