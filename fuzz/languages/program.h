#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace passproof::fuzz {

enum class Format : std::uint8_t {
#define FORMAT(enumerator, ...) enumerator,
#include "passproof/fuzz/languages/registry.def"
#undef FORMAT
};

inline constexpr std::array kFormats = {
#define FORMAT(enumerator, ...) Format::enumerator,
#include "passproof/fuzz/languages/registry.def"
#undef FORMAT
};

/// How a program of some format gets its meaning.
enum class FormatRole : std::uint8_t {
  /// passproof imports it as it is.
  Module,
  /// Source that its language turns into SPIR-V, for any compiler that takes that.
  Source,
  /// Source that means only what the compiler under test makes of it.
  Opaque,
  /// What a compiler printed as it worked: all of it, or one snapshot with its heading.
  Dump,
};

FormatRole roleOf(Format format);

/// Whether it is opaque source or a dump, which only one compiler can do anything with.
bool needsItsCompiler(Format format);

/// Whether people write it, and compile it to get a module.
bool isSource(Format format);

constexpr bool isSpirv(Format format) {
  return format == Format::Spirv || format == Format::SpirvAssembly;
}

/// As in `.spvasm`.
std::string_view extensionOf(Format format);

/// A module as compilers read and write it.
struct Program {
  Format format = Format::Ir;
  std::string bytes;
  /// For source, the file that it came from, beside which its includes and imports are.
  std::string path;
};

/// What `recognise` would say of a binary, or of text that is decoded already.
std::optional<Format> formatOf(std::string_view bytes, const std::string& path = {});

/// Decodes text however it was saved, and tells the format by content. Source may have no
/// signature, so where the content says nothing, the extension of `path` decides. Throws
/// `ir::Error` if it is none of them.
Program recognise(std::string bytes, const std::string& path = {});

/// Throws `ir::Error`, whose text leaves out the path.
Program loadProgram(const std::string& path);

/// A binary as assembly, where the linked tools can read it. Any other program stays as it is.
Program asText(const Program& program);

} // namespace passproof::fuzz
