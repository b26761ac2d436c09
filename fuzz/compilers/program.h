#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace passproof::fuzz {

enum class Format : std::uint8_t {
  Ir,
  Spirv,
  SpirvAssembly,
  /// Source.
  Slang,
  /// What `slangc -dump-ir` writes: all of it, or one snapshot with its heading.
  SlangDump,
};

constexpr bool isSpirv(Format format) {
  return format == Format::Spirv || format == Format::SpirvAssembly;
}
constexpr bool isSlang(Format format) {
  return format == Format::Slang || format == Format::SlangDump;
}

/// As in `.spvasm`.
std::string_view extensionOf(Format format);

/// A module as compilers read and write it.
struct Program {
  Format format = Format::Ir;
  std::string bytes;
  /// For Slang source, the file that it came from, beside which its includes and imports are.
  std::string path;
};

/// What `recognise` would say of a binary, or of text that is decoded already.
std::optional<Format> formatOf(std::string_view bytes, const std::string& path = {});

/// Decodes text however it was saved, and tells the format by content. Slang source has no
/// signature, so where the content says nothing, a `path` that ends in `.slang` decides. Throws
/// `ir::Error` if it is none of them.
Program recognise(std::string bytes, const std::string& path = {});

/// Throws `ir::Error`, whose text leaves out the path.
Program loadProgram(const std::string& path);

/// A binary as assembly, where the linked tools can read it. Any other program stays as it is.
Program asText(const Program& program);

} // namespace passproof::fuzz
