#pragma once

#include <string>

// Text as people save it. Each function throws `ir::Error`, whose text leaves out the path.

namespace passproof::fuzz {

/// UTF-8 with no byte-order mark, and LF for line ends. A mark tells UTF-16 and UTF-32. If `bytes`
/// are only a file's start, a character that is cut short is dropped.
std::string decodeText(std::string bytes, bool isWholeFile = true);

/// `-` is standard input.
std::string readText(const std::string& path);

/// The same, and it refuses JSON that is too large or too deep to be parsed.
std::string readJsonText(const std::string& path);

} // namespace passproof::fuzz
