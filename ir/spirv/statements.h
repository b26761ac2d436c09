#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "passproof/ir/error.h"

namespace passproof::ir::spirv {

/// One instruction of assembly, as it is written.
struct Statement {
  Position position;
  /// With its `%`; empty if there is none.
  std::string_view result;
  std::string_view opcode;
  /// A result type is the first.
  std::vector<std::string_view> operands;
};

/// Splits assembly into instructions without assembling it. It takes any text.
class Statements {
public:
  /// `text` must outlive this.
  explicit Statements(std::string_view text);

  /// Null at the end. It lasts until the next call.
  const Statement* next();

private:
  struct Word {
    std::string_view text;
    Position position;
  };

  char takeCharacter();
  Word scan();
  std::string_view takeWord();
  [[nodiscard]] bool atStatement() const;

  std::string_view text_;
  std::size_t offset_ = 0;
  Position here_{.line = 1, .column = 1};
  Word word_;
  Word following_;
  Statement statement_;
};

/// Where instruction `number`, counted from 1, starts. Line 0 if there is no such instruction.
Position positionOfInstruction(std::string_view text, std::size_t number);

} // namespace passproof::ir::spirv
