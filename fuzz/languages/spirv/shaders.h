#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "passproof/fuzz/languages/spirv/tools.h"

namespace passproof::fuzz {

/// One of a user's own, for a campaign to mutate.
struct Shader {
  std::string path;
  Program binary;
};

bool namesShader(std::string_view path);

/// The `.spv` and `.spvasm` files under a folder, in order of path. `complain` is told of each that
/// cannot be read.
std::vector<Shader> shadersUnder(const std::string& folder, const SpirvTools& tools,
                                 const std::function<void(const std::string&)>& complain);

} // namespace passproof::fuzz
