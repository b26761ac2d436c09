#pragma once

#include <string>

// Text as people save it. Each function throws `ir::Error`, whose text leaves out the path.

namespace passproof::fuzz {

/// With LF for line ends. Text that starts with a byte-order mark becomes UTF-8 with none.
std::string decodeText(std::string bytes);

/// With U+FFFD for each byte that is not UTF-8.
std::string asUtf8(const std::string& text);

/// `-` is standard input.
std::string readText(const std::string& path);

/// The same, and it refuses JSON that is too large or too deep to be parsed.
std::string readJsonText(const std::string& path);

} // namespace passproof::fuzz
