#pragma once

#include "passproof/ir/module.h"

namespace passproof::oracle::prover {

/// How specialisation constants, and values made from them, show in a module's types.
enum class SpecSizes : std::uint8_t {
  None,
  /// As the lengths of arrays in buffers or workgroup memory, whose elements lie where they do
  /// whatever the lengths, and which are never used whole. Only the range of an index varies.
  OnlyRanges,
  Other,
};

SpecSizes specSizesOf(const ir::Module& module);

} // namespace passproof::oracle::prover
