#include "passproof/ir/slang/out/expression.h"

#include "passproof/ir/slang/out/forms.h"
#include "passproof/ir/slang/out/layout.h"

namespace passproof::ir::slang::out {
namespace {

Precedence precedenceOf(std::string_view symbol) {
  if (symbol == "*" || symbol == "/" || symbol == "%") return Precedence::Product;
  if (symbol == "+" || symbol == "-") return Precedence::Sum;
  if (symbol == "&&" || symbol == "||") return Precedence::Logic;
  const bool isBits =
      symbol == "&" || symbol == "|" || symbol == "^" || symbol == "<<" || symbol == ">>";
  return isBits ? Precedence::Bits : Precedence::Comparison;
}

std::string operandOf(std::string_view symbol, const Expression& operand, bool isLeft) {
  const Precedence level = precedenceOf(symbol);
  if (isLeft && operand.symbol == symbol && level != Precedence::Comparison) return operand.text;
  switch (level) {
  case Precedence::Logic: return operand.at(Precedence::Comparison);
  case Precedence::Comparison: return operand.at(Precedence::Sum);
  case Precedence::Sum: return operand.at(isLeft ? Precedence::Sum : Precedence::Product);
  default: return operand.at(Precedence::Prefix);
  }
}

} // namespace

std::string Expression::at(Precedence level) const {
  if (text.empty()) refuse("an array constant outside a function");
  return precedence >= level ? text : "(" + text + ")";
}

Expression binary(const Expression& left, std::string_view symbol, const Expression& right) {
  Expression result{.precedence = precedenceOf(symbol),
                    .left = operandOf(symbol, left, true),
                    .symbol = std::string(symbol),
                    .right = right.text};
  result.text = result.left + " " + result.symbol + " " + operandOf(symbol, right, false);
  return result;
}

Expression prefix(std::string_view symbol, const Expression& operand) {
  return {.text = std::string(symbol) + operand.at(Precedence::Atom),
          .precedence = Precedence::Prefix,
          .symbol = std::string(symbol == "!" ? symbol : ""),
          .right = operand.text};
}

Expression negation(const Expression& condition) {
  Expression result = condition;
  if (condition.symbol == "!") {
    const bool isAtom = condition.text == "!" + condition.right;
    result = {.text = condition.right,
              .precedence = isAtom ? Precedence::Atom : Precedence::Choice};
  } else if (condition.symbol == "==" || condition.symbol == "!=") {
    // An order has no such opposite, as either side may be a NaN.
    result.symbol = condition.symbol == "==" ? "!=" : "==";
    result.text.replace(condition.left.size() + 1, 2, result.symbol);
  } else {
    result = prefix("!", condition);
  }
  result.effects = condition.effects;
  return result;
}

Expression choice(const Expression& condition, const Expression& ifTrue,
                  const Expression& ifFalse) {
  if (ifFalse.text == "false") return binary(condition, "&&", ifTrue);
  if (ifTrue.text == "true") return binary(condition, "||", ifFalse);
  std::string text = condition.at(Precedence::Logic);
  text += " ? " + ifTrue.at(Precedence::Logic);
  text += " : " + ifFalse.at(Precedence::Logic);
  return {.text = text, .precedence = Precedence::Choice};
}

Expression postfix(const Expression& subject, std::string_view rest) {
  std::string text = subject.at(Precedence::Atom);
  // A dot would be read as part of the number.
  if (text.front() >= '0' && text.front() <= '9') text = "(" + text + ")";
  // Inside a method, members need no `this`.
  return {.text = text == "this" && rest.starts_with(".") ? std::string(rest.substr(1))
                                                          : text + std::string(rest)};
}

Expression applied(std::string_view function, const std::vector<Expression>& arguments) {
  std::vector<std::string> texts;
  texts.reserve(arguments.size());
  for (const Expression& argument : arguments) texts.push_back(argument.at(Precedence::Choice));
  return {.text = std::string(function) + "(" + joined(texts) + ")"};
}

std::string convertedList(const std::vector<Expression>& arguments) {
  std::vector<std::string> texts;
  texts.reserve(arguments.size());
  for (const Expression& argument : arguments) texts.push_back(argument.inContext());
  return joined(texts);
}

} // namespace passproof::ir::slang::out
