#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// SPIR-V as bytes, words and text. Text goes through the linked SPIRV-Tools.

namespace passproof::ir::spirv {

/// A version of SPIR-V. The default is the one that Vulkan 1.1 takes.
struct Version {
  unsigned major = 1;
  unsigned minor = 3;

  bool operator==(const Version&) const = default;
};

/// Whether `bytes` start with SPIR-V's magic number, in either byte order.
bool looksLikeBinary(std::string_view bytes);
/// Whether the first thing in `text`, after any comments, is a SPIR-V instruction.
bool looksLikeAssembly(std::string_view text);

/// Reads a binary in either byte order. Throws `Error` if it is empty, cut short or no SPIR-V.
std::vector<std::uint32_t> wordsFromBytes(std::string_view bytes);
/// Little-endian, as tools write it.
std::string bytesFromWords(std::span<const std::uint32_t> words);

/// The version in a module's header. Throws `Error` if there is no header.
Version versionOf(std::span<const std::uint32_t> words);
/// The version on a `; Version:` line among the leading comments.
std::optional<Version> declaredVersion(std::string_view text);
/// The `--target-env` under which `spirv-as` writes this version, such as `spv1.3`.
std::string assemblerEnvironment(Version version);

/// Numeric ids keep their numbers. `fallback` is for text with no `; Version:` line. Throws
/// `Error` with a position, which may also mean that the text is newer than the linked assembler.
std::vector<std::uint32_t> assemble(std::string_view text, Version fallback = {});
/// Text with a `; Version:` line. Throws `Error` for words that the linked tools cannot read.
std::string disassemble(std::span<const std::uint32_t> words);

/// The release of the linked SPIRV-Tools, such as `2023.1`.
std::string linkedToolsVersion();

} // namespace passproof::ir::spirv
