#pragma once

#include <cstdint>
#include <optional>

#include "passproof/ir/slang/in/syntax.h"

// The layout instructions of a snapshot. A `varLayout` has a type layout and then its offsets.

namespace passproof::ir::slang::in {

/// What an offset counts, numbered as in Slang's reflection API.
enum class Category : std::uint8_t {
  VaryingInput = 5,
  VaryingOutput = 6,
  Bytes = 8,
  Binding = 9,
  SpecConstant = 10,
  PushConstant = 11,
  Set = 12,
  RayPayload = 14,
  HitAttributes = 15,
  CallablePayload = 16,
  ShaderRecord = 17,

  BlockSet = 20,
};

/// The first operand of a layout that has this opcode, or null.
inline const Node* attributeOf(const Node& layout, std::string_view op) {
  for (std::size_t index = 0; index < layout.size(); ++index) {
    if (layout[index].is(op)) return &layout[index];
  }
  return nullptr;
}

/// `part` 1 is the offset itself, and part 2 its descriptor set.
inline std::optional<std::uint32_t> offsetIn(const Node& varLayout, Category category,
                                             std::size_t part = 1) {
  for (std::size_t index = 1; index < varLayout.size(); ++index) {
    const Node& offset = varLayout[index];
    if (!offset.is("offset") || offset[0].integer() != static_cast<int>(category)) continue;
    return part < offset.size() ? static_cast<std::uint32_t>(offset[part].integer()) : 0;
  }
  return std::nullopt;
}

inline bool hasBytes(const Node& typeLayout) {
  for (std::size_t index = 0; index < typeLayout.size(); ++index) {
    const Node& size = typeLayout[index];
    if (size.is("size") && size[0].integer() == static_cast<int>(Category::Bytes)) return true;
  }
  return false;
}

/// The `varLayout` of the field with this key, or null.
inline const Node* fieldLayout(const Node& typeLayout, const Node* key) {
  for (std::size_t index = 0; index < typeLayout.size(); ++index) {
    const Node& field = typeLayout[index];
    if (field.is("structFieldLayout") && &field[0] == key) return &field[1];
  }
  return nullptr;
}

inline const Node& layoutOf(const Node& parameter) {
  const Node* decoration = parameter.decoration("layout");
  if (decoration == nullptr) refuse(parameter, "a parameter with no layout");
  return (*decoration)[0];
}

} // namespace passproof::ir::slang::in
