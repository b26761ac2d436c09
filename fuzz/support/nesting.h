#pragma once

#include <string_view>

// Limits for text whose parser is not ours. Each function throws `ir::PastLimit`.

namespace passproof::fuzz {

void requireModestJson(std::string_view text);

/// For Slang's source and dumps. Comments and strings do not count.
void requireShallowBrackets(std::string_view text);

} // namespace passproof::fuzz
