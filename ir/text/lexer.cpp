#include "passproof/ir/text/lexer.h"

#include <cctype>

#include <fmt/core.h>

#include "passproof/ir/text/spelling.h"
#include "passproof/ir/watch.h"

namespace passproof::ir::text {

std::string Token::contents() const {
  const std::string_view body = text.substr(kind == Kind::Name ? 1 : 0);
  if (!body.starts_with('"')) return std::string(body);
  std::string result;
  for (std::size_t index = 1; index + 1 < body.size(); ++index) {
    if (body[index] != '\\') {
      result += body[index];
      continue;
    }
    result += static_cast<char>(std::stoi(std::string(body.substr(index + 1, 2)), nullptr, 16));
    index += 2;
  }
  return result;
}

std::string Token::describe() const {
  constexpr std::size_t kLongest = 60;
  if (kind == Kind::End) return "the end of the file";
  if (kind == Kind::Newline) return "the end of the line";
  return fmt::format("`{}{}`", text.substr(0, kLongest), text.size() > kLongest ? "..." : "");
}

Lexer::Lexer(std::string_view source) : source_(source) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (source_.starts_with(kByteOrderMark)) source_.remove_prefix(kByteOrderMark.size());
  advance();
}

Token Lexer::take() {
  const Token token = token_;
  advance();
  if (token.text == ",") skipNewlines();
  return token;
}

bool Lexer::accept(std::string_view text) {
  if (token_.text != text) return false;
  take();
  return true;
}

void Lexer::expect(std::string_view text) {
  if (!accept(text)) expected(fmt::format("`{}`", text));
}

bool Lexer::atName(char sigil) const {
  return token_.kind == Token::Kind::Name && token_.text[0] == sigil;
}

Token Lexer::expectName(char sigil) {
  if (!atName(sigil)) expected(fmt::format("a name that starts with `{}`", sigil));
  return take();
}

void Lexer::skipNewlines() {
  while (token_.kind == Token::Kind::Newline) advance();
}

void Lexer::expected(std::string_view what) const {
  throw Error(fmt::format("expected {}, found {}", what, token_.describe()), token_.position);
}

char Lexer::at(std::size_t ahead) const {
  return offset_ + ahead < source_.size() ? source_[offset_ + ahead] : '\0';
}

Position Lexer::here() const {
  return {line_, static_cast<std::uint32_t>(offset_ - lineStart_ + 1)};
}

void Lexer::skipBlanks() {
  while (at() == ' ' || at() == '\t' || at() == '\r') ++offset_;
  if (at() == ';') offset_ = std::min(source_.find('\n', offset_), source_.size());
}

void Lexer::scanString() {
  const Position start = here();
  const auto isHex = [](char c) { return std::isxdigit(static_cast<unsigned char>(c)) != 0; };
  for (++offset_; at() != '"'; ++offset_) {
    if (static_cast<unsigned char>(at()) < ' ') throw Error("this string does not end", start);
    if (at() == '\\' && !(isHex(at(1)) && isHex(at(2)))) {
      throw Error("a backslash takes two hexadecimal digits", here());
    }
  }
  ++offset_;
}

void Lexer::scanNumber() {
  char previous = source_[offset_++];
  while (isNameCharacter(at()) ||
         ((at() == '-' || at() == '+') && (previous == 'e' || previous == 'E') && isDigit(at(1)))) {
    previous = source_[offset_++];
  }
}

Token::Kind Lexer::scanKind() {
  const char first = at();
  if (offset_ == source_.size()) return Token::Kind::End;
  if (first == '\n') {
    lineStart_ = ++offset_;
    ++line_;
    return Token::Kind::Newline;
  }
  if (first == '"') {
    scanString();
    return Token::Kind::String;
  }
  if (isDigit(first) || (first == '-' && isDigit(at(1)))) {
    scanNumber();
    return Token::Kind::Number;
  }
  if (isWordCharacter(first)) {
    while (isWordCharacter(at()) || (at() == '-' && isWordCharacter(at(1)))) ++offset_;
    return Token::Kind::Word;
  }
  if (first == '@' || first == '%' || first == '^' || first == '.') {
    if (at(1) != '"' && !isNameCharacter(at(1))) {
      throw Error(fmt::format("expected a name after `{}`", first), here());
    }
    ++offset_;
    if (at() == '"') {
      scanString();
    } else {
      while (isNameCharacter(at())) ++offset_;
    }
    return Token::Kind::Name;
  }
  const bool isArrow = first == '-' && at(1) == '>';
  if (!isArrow && std::string_view("(){}[]<>,:=").find(first) == std::string_view::npos) {
    throw Error("unexpected character " + spellString(source_.substr(offset_, 1)), here());
  }
  offset_ += isArrow ? 2 : 1;
  return Token::Kind::Punctuation;
}

void Lexer::advance() {
  Watch::count();
  skipBlanks();
  const std::size_t start = offset_;
  token_.position = here();
  token_.kind = scanKind();
  token_.text = source_.substr(start, offset_ - start);
}

} // namespace passproof::ir::text
