#pragma once

#include <optional>
#include <string>
#include <string_view>

// Files that people have beside their modules, or take for one.

namespace passproof::fuzz {

struct ForeignKind {
  /// As in `GLSL source`.
  std::string_view name;
  /// How to get a module from it, or at least past the mistake.
  std::string_view advice;

  [[nodiscard]] std::string complaint() const;
};

/// For a file that is no SPIR-V, IR text or dump. `text` has been through `decodeText`. Where the
/// content could be Slang, only an extension of `path` makes it HLSL.
std::optional<ForeignKind> foreignKindOf(std::string_view text, std::string_view path);

} // namespace passproof::fuzz
