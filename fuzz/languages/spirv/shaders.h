#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "passproof/fuzz/languages/spirv/tools.h"

namespace passproof::fuzz {

/// One of a user's own, for a campaign to mutate.
struct Shader {
  std::string path;
  /// A SPIR-V binary, or IR text.
  Program binary;
};

bool namesShader(std::string_view path);

/// The `.spv`, `.spvasm` and `.ir` files under a folder, in order of path, or with `only` those of
/// that format. `complain` is told of each that cannot be read.
std::vector<Shader> shadersUnder(const std::string& folder, const SpirvTools& tools,
                                 const std::function<void(const std::string&)>& complain,
                                 std::optional<Format> only);

} // namespace passproof::fuzz
