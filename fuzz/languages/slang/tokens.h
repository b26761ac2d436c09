#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Slang source as tokens. Nothing here needs the source to be right.

namespace passproof::fuzz::slang {

struct Token {
  /// A `Directive` is a whole line for the preprocessor.
  enum class Kind : std::uint8_t { Word, Literal, Mark, Directive };
  Kind kind = Kind::Mark;
  std::string text;
  bool followsSpace = false;
};

/// Leaves out comments.
std::vector<Token> tokenize(std::string_view source);

/// For each bracket, brace or parenthesis that opens, the place of the one that closes it. Any
/// other token, and one that is never closed, has its own place.
std::vector<std::size_t> closersOf(const std::vector<Token>& tokens);

/// Writes tokens as indented source: a statement on each line, but a short block on one.
std::string layOut(const std::vector<Token>& tokens);

/// Whether `word` is one of `words`, which have a space on each side.
bool isOneOf(std::string_view word, std::string_view words);

} // namespace passproof::fuzz::slang
