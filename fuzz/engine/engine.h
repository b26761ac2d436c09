#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "passproof/passes/pass.h"

namespace passproof::fuzz {

/// What an engine target tests. $PASSPROOF_COMPILER and $PASSPROOF_PASSES take the place of the
/// first two.
struct TargetOptions {
  /// Or `spirv-opt`, for the linked library.
  std::string_view compiler = "builtin";
  /// As `-p` takes them. Without any, the input chooses.
  std::string_view passes;
  /// Offered beside the built-in ones.
  std::span<const passes::Pass> ownPasses;
};

/// The whole of an engine target's `LLVMFuzzerInitialize`. A target starts itself again as a
/// worker, to reduce a fault, and then this does not return.
void serveIfAskedTo(std::span<const passes::Pass> ownPasses);

/// The whole of its `LLVMFuzzerTestOneInput`, always with the same options. The
/// bytes choose a program and passes. The passes run in this process, and the oracle tests each
/// step. On a fault that is not known it prints the program, the passes and the input, and aborts.
int fuzzOneInput(std::span<const std::uint8_t> bytes, const TargetOptions& options = {});

/// The whole of its `LLVMFuzzerCustomMutator`.
std::size_t mutateInput(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed);

} // namespace passproof::fuzz
