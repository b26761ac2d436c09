#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "passproof/ir/slang/out/effects.h"

namespace passproof::ir::slang::out {

/// Loosest first. Levels that readers confuse are one here, and get parentheses when mixed.
enum class Precedence : std::uint8_t {
  Choice,
  Logic,
  Comparison,
  Bits,
  Sum,
  Product,
  Prefix,
  Atom
};

struct Expression {
  /// Has the value's type wherever it stands. Empty for an initialiser list, which has none.
  std::string text;
  Precedence precedence = Precedence::Atom;
  /// Shorter, for where the wanted type is known: `1` for `1u`, or `s` for `I(s)`.
  std::string implicit;
  /// Whether `implicit` leaves it to Slang to wrap the value in an optional.
  bool wraps = false;
  /// The parts of a binary expression, or of a negation.
  std::string left, symbol, right;
  Effects effects;

  [[nodiscard]] const std::string& inContext() const { return implicit.empty() ? text : implicit; }
  /// In parentheses unless it binds at least as tightly as `level`.
  [[nodiscard]] std::string at(Precedence level) const;
};

Expression binary(const Expression& left, std::string_view symbol, const Expression& right);
Expression prefix(std::string_view symbol, const Expression& operand);
Expression negation(const Expression& condition);
Expression choice(const Expression& condition, const Expression& ifTrue, const Expression& ifFalse);
/// `subject` followed by `.member` or `[index]`.
Expression postfix(const Expression& subject, std::string_view rest);
/// For overloaded functions and casts, whose arguments keep their own types.
Expression applied(std::string_view function, const std::vector<Expression>& arguments);
/// The list of arguments for parameters whose types are known.
std::string convertedList(const std::vector<Expression>& arguments);

} // namespace passproof::ir::slang::out
