#pragma once

#include <cstdint>
#include <vector>

#include "passproof/ir/slang/in/types.h"

namespace passproof::ir::slang::in {

/// Slang's layout rules. Its natural layout differs from the IR's: a struct has no padding at its
/// end, though an array's stride has.
enum class Packing : std::uint8_t { Natural, Std430, Std140 };

struct LayoutRules {
  LayoutRules(Packing rules, bool rowsFirst = false) : packing(rules), rowMajor(rowsFirst) {}

  Packing packing;
  /// For a matrix whose type leaves that open.
  bool rowMajor;
};

/// In bytes.
struct Extent {
  std::uint64_t size = 0;
  std::uint64_t alignment = 1;
  /// Of a vector's lanes, an array's elements, or a matrix's rows or columns.
  std::uint64_t stride = 0;
  /// Of a record's members.
  std::vector<std::uint64_t> offsets;
};

/// Handles take no room.
Extent extentOf(const Type& type, LayoutRules rules);

/// The distance between the elements of an array of this type.
std::uint64_t strideOf(const Type& element, LayoutRules rules);

/// The rules that a layout such as `Std430Layout` names; unset for a default one.
std::optional<Packing> packingNamed(const Term* layout);

bool isRowMajor(const Type& matrix, LayoutRules rules);

/// An IR struct whose one member lies at `offset` and is a `type` in this layout, or an unsized
/// array of those.
Inst* bufferTypeOf(Types& types, const Type& type, LayoutRules rules, std::uint64_t offset,
                   bool isArray);

} // namespace passproof::ir::slang::in
