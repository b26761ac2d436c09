#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace passproof::fuzz {

enum class Format : std::uint8_t { Ir, Spirv, SpirvAssembly };

/// As in `.spvasm`.
std::string_view extensionOf(Format format);

/// A module as compilers read and write it.
struct Program {
  Format format = Format::Ir;
  std::string bytes;
};

/// Tells the format by content. Throws `ir::Error` if it is none of them.
Program recognise(std::string bytes);

/// Throws `ir::Error`, whose text leaves out the path.
Program loadProgram(const std::string& path);

/// A binary as assembly, where the linked tools can read it. Any other program stays as it is.
Program asText(const Program& program);

} // namespace passproof::fuzz
