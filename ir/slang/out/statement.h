#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "passproof/ir/slang/out/expression.h"
#include "passproof/ir/slang/out/layout.h"

namespace passproof::ir::slang::out {

/// A function's body as a tree. At first it is as the IR has it: any construct may be left by a
/// jump, and no variable is declared.
struct Statement {
  enum class Kind : std::uint8_t {
    Plain,  ///< `text;`
    Assign, ///< `text = value;`, which declares `text` if it has a `type`.
    Jump,   ///< To `target`.
    If,
    Switch, ///< Its body is its cases.
    Case,   ///< `text` is its labels, and `target` its first block.
    Loop,   ///< `other` is its continue construct, and later its one step.
    Once,   ///< Runs its body, which may jump to its end.
  };

  Kind kind = Kind::Plain;
  std::string text;
  std::string type;
  /// Also a condition, or what a switch tests.
  Expression value;
  /// The block that follows a construct.
  const Inst* target = nullptr;
  std::vector<Statement> body;
  std::vector<Statement> other;

  // For a loop.
  const Inst* header = nullptr;
  /// The block that `continue` goes to.
  const Inst* next = nullptr;
  bool testsLast = false;
  bool unrolls = false;
  /// The declaration in the head of a `for`, if it has one.
  std::vector<Statement> start;
};
using Statements = std::vector<Statement>;

struct Variable {
  std::string name;
  std::string type;
};

/// Leaves only the jumps that `break` and `continue` can make, and finds each loop's form.
void shapeControl(Statements& statements);
/// Declares each variable in the innermost scope that holds all mentions of it.
void declareVariables(Statements& statements, const std::vector<Variable>& variables);
std::vector<Passage> passagesOf(const Statements& statements);
/// Whether there is a jump to this block, at any depth.
bool jumpsTo(const Statements& statements, const Inst* block);

} // namespace passproof::ir::slang::out
