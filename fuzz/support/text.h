#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace passproof::fuzz {

/// Empty text has no parts.
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string_view trim(std::string_view text);

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// As in `1 program` and `2 programs`.
std::string counted(std::uint64_t count, std::string_view noun);

/// The first line that holds `part`, from there on; empty if there is none.
std::string_view lineFrom(std::string_view text, std::string_view part);

/// The one of `known` that `word` is likely a slip for; empty if none is close.
std::string closestWord(std::string_view word, const std::vector<std::string>& known);

/// One word of a command that a person can paste into a shell.
std::string shellWord(std::string_view word);
/// A path that a command cannot take for a flag, or for standard input.
std::string pathArgument(const std::string& path);
std::string shellLine(std::vector<std::string> words);

/// Sixteen hexadecimal digits, the same on every machine. It shows an edit, but not a forgery.
std::string checksumOf(std::string_view bytes);

/// With control characters other than line ends and tabs spelt out, so that a terminal shows them.
/// So is the first character of what GitHub Actions would take for a command.
std::string printable(std::string_view text);

} // namespace passproof::fuzz
