#include "passproof/ir/layout.h"

#include <algorithm>

#include "passproof/ir/generics.h"
#include "passproof/ir/types.h"

namespace passproof::ir {
namespace {

/// Sizes stop growing here, far above any real one, so that they cannot wrap around.
constexpr std::uint64_t kLargestSize = std::uint64_t{1} << 48U;

std::uint64_t roundUp(std::uint64_t size, std::uint64_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

std::optional<Layout> structLayout(Inst* type) {
  Layout layout;
  for (const Member& field : fieldsOf(type)) {
    const std::optional<Layout> member = naturalLayout(field.type);
    if (!member) return std::nullopt;
    layout.offsets.push_back(roundUp(layout.size, member->alignment));
    layout.size = std::min(layout.offsets.back() + member->size, kLargestSize);
    layout.alignment = std::max(layout.alignment, member->alignment);
  }
  layout.size = roundUp(layout.size, layout.alignment);
  return layout;
}

} // namespace

std::optional<Layout> naturalLayout(Inst* type) {
  type = resolve(type);
  if (type == nullptr) return std::nullopt;
  if (isScalar(type)) {
    const std::uint64_t size = type->is(Op::BoolType) ? 4 : bitWidth(type) / 8;
    return Layout{.size = size, .alignment = size};
  }
  if (type->is(Op::TableType)) return Layout{.size = 8, .alignment = 4};
  if (isStruct(type)) return structLayout(type);

  std::optional<Layout> element = naturalLayout(elementOf(type));
  const auto count = type->is(Op::UnsizedType) ? std::uint64_t{0} : memberCount(type);
  if (!element || !count) return std::nullopt;
  const bool fits = element->size == 0 || *count <= kLargestSize / element->size;
  return Layout{.size = fits ? element->size * *count : kLargestSize,
                .alignment = element->alignment};
}

} // namespace passproof::ir
