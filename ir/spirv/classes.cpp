#include "passproof/ir/spirv/classes.h"

namespace passproof::ir::spirv {
namespace {

struct ClassRow {
  Qualifier kind;
  QualifierClass group;
  std::uint32_t value;
};

// NOLINTNEXTLINE(modernize-avoid-c-arrays): the table decides the length.
constexpr ClassRow kClassRows[] = {
#define CLASS(kind, group, value, name) {Qualifier::kind, QualifierClass::group, value},
#include "passproof/ir/spirv/classes.def"
#undef CLASS
};

} // namespace

std::optional<QualifierClass> classOf(Qualifier kind, std::uint32_t value) {
  for (const ClassRow& row : kClassRows) {
    if (row.kind == kind && row.value == value) return row.group;
  }
  return std::nullopt;
}

std::uint32_t foreignBits(Qualifier kind, std::uint32_t mask) {
  for (const ClassRow& row : kClassRows) {
    if (row.kind == kind && row.group != QualifierClass::Foreign) mask &= ~row.value;
  }
  return mask;
}

} // namespace passproof::ir::spirv
