#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.hpp11>

// The names of SPIR-V's enumerants, from its grammar. One that is newer is called by its number.

namespace passproof::ir::spirv {

std::string nameOf(spv::Op opcode);
std::string nameOf(spv::BuiltIn builtIn);
std::string nameOf(spv::Capability capability);
std::string nameOf(spv::Decoration decoration);
std::string nameOf(spv::ExecutionMode mode);
std::string nameOf(spv::ExecutionModel model);
std::string nameOf(spv::StorageClass storage);
std::string glslName(unsigned instruction);

/// The value and the name of each enumerant of one kind, such as `Decoration`.
std::vector<std::pair<unsigned, std::string_view>> enumerantsOf(std::string_view kind);

std::optional<spv::Op> findOpcode(std::string_view name);
std::optional<spv::BuiltIn> findBuiltIn(std::string_view name);

} // namespace passproof::ir::spirv
