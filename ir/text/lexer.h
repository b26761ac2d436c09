#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "passproof/ir/error.h"

namespace passproof::ir::text {

struct Token {
  enum class Kind : std::uint8_t { End, Newline, Word, Name, Number, String, Punctuation };

  Kind kind = Kind::End;
  /// As written, with any sigil and quotes.
  std::string_view text;
  Position position;

  /// A name without its sigil, or a string, with quotes and escapes undone.
  [[nodiscard]] std::string contents() const;
  /// For messages.
  [[nodiscard]] std::string describe() const;
};

/// Reads tokens one at a time. Comments vanish, and so does a line break after a comma.
class Lexer {
public:
  explicit Lexer(std::string_view source);

  [[nodiscard]] const Token& peek() const { return token_; }
  Token take();
  /// Takes the next token if it is this word or punctuation.
  bool accept(std::string_view text);
  void expect(std::string_view text);
  /// Takes a name that starts with `sigil`.
  Token expectName(char sigil);
  [[nodiscard]] bool atName(char sigil) const;
  void skipNewlines();

  /// Throws "expected WHAT, found ..." at the next token.
  [[noreturn]] void expected(std::string_view what) const;

private:
  [[nodiscard]] char at(std::size_t ahead = 0) const;
  [[nodiscard]] Position here() const;
  void skipBlanks();
  void scanString();
  void scanNumber();
  Token::Kind scanKind();
  void advance();

  std::string_view source_;
  std::size_t offset_ = 0;
  std::size_t lineStart_ = 0;
  std::uint32_t line_ = 1;
  Token token_;
};

} // namespace passproof::ir::text
