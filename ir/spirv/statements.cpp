#include "passproof/ir/spirv/statements.h"

#include <utility>

#include "passproof/ir/watch.h"

namespace passproof::ir::spirv {
namespace {

bool separatesWords(char character) {
  return character == ' ' || character == '\t' || character == '\r' || character == '\n' ||
         character == ';';
}

} // namespace

Statements::Statements(std::string_view text) : text_(text) {
  takeWord();
  takeWord();
}

char Statements::takeCharacter() {
  const char character = text_[offset_++];
  ++here_.column;
  if (character == '\n') here_ = {.line = here_.line + 1, .column = 1};
  return character;
}

Statements::Word Statements::scan() {
  bool inComment = false;
  while (offset_ < text_.size() && (inComment || separatesWords(text_[offset_]))) {
    const char character = takeCharacter();
    inComment = character != '\n' && (inComment || character == ';');
  }
  const std::size_t start = offset_;
  const Position position = here_;
  bool inString = false;
  while (offset_ < text_.size() && (inString || !separatesWords(text_[offset_]))) {
    const char character = takeCharacter();
    if (character == '"') inString = !inString;
    if (character == '\\' && offset_ < text_.size()) takeCharacter();
  }
  return {.text = text_.substr(start, offset_ - start), .position = position};
}

std::string_view Statements::takeWord() {
  return std::exchange(word_, std::exchange(following_, scan())).text;
}

bool Statements::atStatement() const {
  const std::string_view word = word_.text;
  if (word.starts_with('%')) return following_.text == "=";
  // `OpenCL` and `Optimize` are operands.
  return word.size() > 2 && word.starts_with("Op") && word[2] >= 'A' && word[2] <= 'Z';
}

const Statement* Statements::next() {
  Watch::count();
  if (word_.text.empty()) return nullptr;
  statement_.position = word_.position;
  statement_.result = {};
  if (following_.text == "=") {
    statement_.result = takeWord();
    takeWord();
  }
  statement_.opcode = takeWord();
  statement_.operands.clear();
  // No instruction can hold more, so the assembler will refuse the rest.
  constexpr std::size_t kMostKept = 0xffff;
  while (!word_.text.empty() && !atStatement()) {
    const std::string_view operand = takeWord();
    if (statement_.operands.size() < kMostKept) statement_.operands.push_back(operand);
  }
  return &statement_;
}

Position positionOfInstruction(std::string_view text, std::size_t number) {
  Statements statements(text);
  while (const Statement* statement = statements.next()) {
    if (--number == 0) return statement->position;
  }
  return {};
}

} // namespace passproof::ir::spirv
