#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "passproof/ir/module.h"
#include "passproof/ir/text/lexer.h"

namespace passproof::ir::text {

/// An operand as written. Names may come ahead of their definitions, so it becomes an instruction
/// only once the whole file is read.
struct Expression {
  /// The name, or the first token.
  Token token;
  /// Set if it needs no names.
  Inst* known = nullptr;
  /// Otherwise, unless it is a name: a hoistable opcode over `parts`. A constant's type is first.
  std::optional<Op> op;
  std::uint64_t bits = 0;
  std::vector<Expression> parts;
};

/// The opcode with this spelling whose row satisfies `fits`.
std::optional<Op> findOp(std::string_view word, bool (*fits)(const OpInfo&));

/// Throws unless `op` takes this many operands.
void checkOperandCount(Op op, std::size_t count, Position position);

/// Counts how deep the parser has recursed, and refuses to go past a limit.
class Nesting {
public:
  Nesting() = default;
  [[nodiscard]] Nesting deeper(const Lexer& lexer) const;

private:
  unsigned depth_ = 0;
};

/// Reads operands, and knows what each name means in each scope.
class Expressions {
public:
  Expressions(Module& module, Lexer& lexer) : module_(&module), lexer_(&lexer) {}

  Expression read(Nesting nesting = {});
  /// Appends operands up to `closer`, which it takes.
  void readList(std::vector<Expression>& list, std::string_view closer, Nesting nesting = {});

  /// Gives `inst` this name, in the scope around it.
  void define(const Token& name, Inst* inst);
  /// Names are looked up from `scope` outward.
  Inst* evaluate(const Expression& expression, const Inst* scope);

private:
  Inst* key(const Token& name);
  Inst* readFloatBits(Inst* type);
  void readApplication(Expression& expression, Nesting nesting);
  void readPointer(Expression& expression, Nesting nesting);

  Module* module_;
  Lexer* lexer_;
  std::size_t count_ = 0;
  std::unordered_map<const Inst*, std::unordered_map<std::string, Inst*>> scopes_;
};

} // namespace passproof::ir::text
