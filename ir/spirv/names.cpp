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

template <typename Enum>
std::optional<Enum> findValue(std::string_view kind, std::string_view name) {
  for (const Enumerant& enumerant : kEnumerants) {
    if (enumerant.name == name && enumerant.kind == kind) return static_cast<Enum>(enumerant.value);
  }
  return std::nullopt;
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

std::optional<spv::Op> findOpcode(std::string_view name) {
  return findValue<spv::Op>("Op", name);
}
std::optional<spv::BuiltIn> findBuiltIn(std::string_view name) {
  return findValue<spv::BuiltIn>("BuiltIn", name);
}

} // namespace passproof::ir::spirv
