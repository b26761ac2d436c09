#include "passproof/ir/spirv/names.h"

#include <unordered_map>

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
    {"GLSLstd450", GLSLstd450Bad, "Bad"}, // The header has it, and the grammar does not.
};

/// Of several names for one value, the first in the alphabet, so KHR comes before NV.
template <typename Enum> std::string findName(std::string_view kind, Enum value) {
  const auto number = static_cast<unsigned>(value);
  std::string_view best;
  for (const Enumerant& row : kEnumerants) {
    if (row.value == number && row.kind == kind && (best.empty() || row.name < best))
      best = row.name;
  }
  if (!best.empty()) return std::string(best);
  return (kind == "Op" ? "opcode " : "") + std::to_string(number);
}

/// Each `Enum` has its own table, so it must always come with the same `kind`.
template <typename Enum>
std::optional<Enum> findValue(std::string_view kind, std::string_view name) {
  static const auto values = [kind] {
    std::unordered_map<std::string_view, Enum> all;
    for (const Enumerant& row : kEnumerants) {
      if (row.kind == kind) all.emplace(row.name, static_cast<Enum>(row.value));
    }
    return all;
  }();
  const auto found = values.find(name);
  return found != values.end() ? std::optional(found->second) : std::nullopt;
}

} // namespace

std::vector<std::pair<unsigned, std::string_view>> enumerantsOf(std::string_view kind) {
  std::vector<std::pair<unsigned, std::string_view>> found;
  for (const Enumerant& row : kEnumerants) {
    if (row.kind == kind) found.emplace_back(row.value, row.name);
  }
  return found;
}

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
