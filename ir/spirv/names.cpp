#include "passproof/ir/spirv/names.h"

namespace passproof::ir::spirv {
namespace {

struct Enumerant {
  std::string_view kind;
  unsigned value;
  std::string_view name;
};

// NOLINTNEXTLINE(modernize-avoid-c-arrays): the table decides the length.
constexpr Enumerant kEnumerants[] = {
#include "spirv_enumerants.inc"
};

template <typename Enum> std::string findName(std::string_view kind, Enum value) {
  const auto number = static_cast<unsigned>(value);
  for (const Enumerant& enumerant : kEnumerants) {
    if (enumerant.value == number && enumerant.kind == kind) return std::string(enumerant.name);
  }
  return (kind == "Op" ? "opcode " : "") + std::to_string(number);
}

} // namespace

std::string nameOf(spv::Op opcode) {
  return findName("Op", opcode);
}
std::string nameOf(spv::BuiltIn builtIn) {
  return findName("BuiltIn", builtIn);
}
std::string nameOf(spv::Capability capability) {
  return findName("Capability", capability);
}
std::string nameOf(spv::Decoration decoration) {
  return findName("Decoration", decoration);
}
std::string nameOf(spv::ExecutionMode mode) {
  return findName("ExecutionMode", mode);
}
std::string nameOf(spv::ExecutionModel model) {
  return findName("ExecutionModel", model);
}
std::string nameOf(spv::StorageClass storage) {
  return findName("StorageClass", storage);
}
std::string glslName(unsigned instruction) {
  return findName("GLSLstd450", instruction);
}

std::optional<spv::BuiltIn> findBuiltIn(std::string_view name) {
  for (const Enumerant& enumerant : kEnumerants) {
    if (enumerant.kind == "BuiltIn" && enumerant.name == name) {
      return static_cast<spv::BuiltIn>(enumerant.value);
    }
  }
  return std::nullopt;
}

} // namespace passproof::ir::spirv
