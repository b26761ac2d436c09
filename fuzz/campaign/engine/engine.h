#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "passproof/fuzz/compilers/linked.h"

namespace passproof::fuzz {

/// The value of a variable of the target's environment, which overrides what it was built with.
std::string fromEnvironment(const char* name, std::string_view otherwise = {});

/// What an engine target tests.
struct TargetOptions {
  std::unique_ptr<LinkedCompiler> compiler;
  /// As `Toolchain::lowerer`, but in this process.
  std::unique_ptr<LinkedCompiler> lowerer;
  /// As `-p` takes them. Without any, the input chooses.
  std::string passes;
};

/// The whole of an engine target's `LLVMFuzzerTestOneInput`. The bytes choose a program and passes.
/// The passes run in this process, and the oracle tests each step. On a fault that is not known it
/// prints the program, the passes and the input, and aborts. `options` is called once.
int fuzzOneInput(std::span<const std::uint8_t> bytes, TargetOptions (*options)());

/// The whole of its `LLVMFuzzerCustomMutator`.
std::size_t mutateInput(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed);

} // namespace passproof::fuzz
