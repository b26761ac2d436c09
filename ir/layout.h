#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "passproof/ir/inst.h"

namespace passproof::ir {

/// In bytes.
struct Layout {
  std::uint64_t size = 0;
  std::uint64_t alignment = 1;
  /// Of each field, for a struct.
  std::vector<std::uint64_t> offsets;
};

/// The natural layout of docs/ir.md, whatever strides and offsets the type has. An unsized array
/// has size 0, and a table is laid out as its id. Empty for a type that is not known outright, or
/// that holds an existential.
std::optional<Layout> naturalLayout(Inst* type);

} // namespace passproof::ir
