#pragma once

#include <cstdint>
#include <span>

#include "passproof/ir/module.h"

namespace passproof::ir::spirv {

struct ImportOptions {
  /// Read float operations as strict IEEE 754, not with Vulkan's freedoms. For checking the
  /// emitter.
  bool strictFloats = false;
};

/// The position of an instruction in a function has no line, and as its column the word at which
/// its source starts.
///
/// Gives a verified module. Throws `Error` for words that are no SPIR-V module, and `Unsupported`
/// for any other failure: only the validator may call a module invalid.
Module import(std::span<const std::uint32_t> words, const ImportOptions& options = {});

} // namespace passproof::ir::spirv
