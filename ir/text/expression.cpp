#include "passproof/ir/text/expression.h"

#include <algorithm>

#include <fmt/core.h>

#include "passproof/ir/builder.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/limits.h"
#include "passproof/ir/text/spelling.h"
#include "passproof/ir/types.h"

namespace passproof::ir::text {
namespace {

bool isWrittenAsWord(const OpInfo& row) {
  return has(row.op, Hoistable) && row.op != Op::IntType && row.op != Op::FloatType &&
         row.op != Op::Const && row.op != Op::String;
}

std::string lookupName(const Token& name) {
  return name.text[0] + name.contents();
}

} // namespace

std::optional<Op> findOp(std::string_view word, bool (*fits)(const OpInfo&)) {
  static const auto kByText = [] {
    std::unordered_multimap<std::string_view, Op> rows;
    for (const OpInfo& row : allOps()) rows.emplace(row.text, row.op);
    return rows;
  }();
  for (auto [row, end] = kByText.equal_range(word); row != end; ++row) {
    if (fits(info(row->second))) return row->second;
  }
  return std::nullopt;
}

void checkOperandCount(Op op, std::size_t count, Position position) {
  const OpInfo& row = info(op);
  if (count >= row.minOperands && count <= row.maxOperands) return;
  const bool tooFew = count < row.minOperands;
  const std::uint32_t limit = tooFew ? row.minOperands : row.maxOperands;
  const char* bound = tooFew ? "at least " : "at most ";
  throw Error(fmt::format("`{}` takes {}{} operand{}, not {}", row.text,
                          row.minOperands == row.maxOperands ? "" : bound, limit,
                          limit == 1 ? "" : "s", count),
              position);
}

Nesting Nesting::deeper(const Lexer& lexer) const {
  if (depth_ == kDeepestNesting) {
    throw PastLimit(kDeepestNesting, "levels of nested brackets", lexer.peek().position);
  }
  Nesting inner;
  inner.depth_ = depth_ + 1;
  return inner;
}

Expression Expressions::read(Nesting nesting) {
  Expression expression{.token = lexer_->peek()};
  const Token& token = expression.token;
  if (++count_ > kMostTextOperands) throw PastLimit(kMostTextOperands, "operands", token.position);
  if (token.kind == Token::Kind::Name) {
    if (token.text[0] == '.') expression.known = key(token);
  } else if (token.kind == Token::Kind::Number) {
    expression.known = readNumber(*module_, token.text, token.position);
  } else if (token.kind == Token::Kind::String) {
    expression.known = module_->string(token.contents());
  } else if (token.text == "true" || token.text == "false") {
    expression.known = boolConst(*module_, token.text == "true");
  } else if (Inst* type = findScalarType(*module_, token.text)) {
    expression.known = type;
  } else {
    expression.op = findOp(token.text, isWrittenAsWord);
    if (!expression.op) lexer_->expected("a type or a value");
  }
  lexer_->take();

  if (expression.op) {
    readApplication(expression, nesting.deeper(*lexer_));
  } else if (expression.known != nullptr && expression.known->is(Op::FloatType) &&
             lexer_->accept("(")) {
    expression.known = readFloatBits(expression.known);
  }
  return expression;
}

void Expressions::readList(std::vector<Expression>& list, std::string_view closer,
                           Nesting nesting) {
  if (lexer_->accept(closer)) return;
  do {
    list.push_back(read(nesting));
  } while (lexer_->accept(","));
  lexer_->expect(closer);
}

Inst* Expressions::readFloatBits(Inst* type) {
  if (lexer_->peek().kind != Token::Kind::Number) lexer_->expected("the float's bits");
  const Token digits = lexer_->take();
  const std::string number = fmt::format("{}u{}", digits.text, bitWidth(type));
  const std::uint64_t bits = readNumber(*module_, number, digits.position)->bits();
  lexer_->expect(")");
  return literal(type, bits);
}

void Expressions::readPointer(Expression& expression, Nesting nesting) {
  lexer_->expect("<");
  expression.parts.push_back(read(nesting));
  if (lexer_->accept(",")) {
    const auto* space = std::find(kSpaceNames.begin(), kSpaceNames.end(), lexer_->peek().text);
    if (space == kSpaceNames.end()) lexer_->expected("a space, such as `private` or `storage`");
    lexer_->take();
    expression.bits = static_cast<std::uint64_t>(space - kSpaceNames.begin());
  }
  lexer_->expect(">");
}

void Expressions::readApplication(Expression& expression, Nesting nesting) {
  const Op op = *expression.op;
  std::vector<Expression>& parts = expression.parts;
  if (op == Op::PtrType) return readPointer(expression, nesting);
  if (op == Op::FuncType) {
    lexer_->expect("(");
    readList(parts, ")", nesting);
    lexer_->expect("->");
    parts.insert(parts.begin(), read(nesting));
    return;
  }
  const bool typed = has(op, IsConstant);
  if (typed) {
    lexer_->expect("<");
    parts.push_back(read(nesting));
    lexer_->expect(">");
  }
  const bool angled = has(op, IsType);
  if (lexer_->accept(angled ? "<" : "(")) readList(parts, angled ? ">" : ")", nesting);
  checkOperandCount(op, parts.size() - (typed ? 1 : 0), expression.token.position);
}

Inst* Expressions::key(const Token& name) {
  Inst*& key = scopes_[module_->root()][lookupName(name)];
  if (key == nullptr) key = makeKey(*module_, name.contents());
  return key;
}

void Expressions::define(const Token& name, Inst* inst) {
  const auto [entry, isNew] = scopes_[inst->scope()].emplace(lookupName(name), inst);
  if (!isNew) {
    throw Error(fmt::format("{} is already defined on line {}", name.describe(),
                            entry->second->position().line),
                name.position);
  }
  inst->setName(name.contents());
}

Inst* Expressions::evaluate(const Expression& expression, const Inst* scope) {
  if (expression.known != nullptr) return expression.known;
  if (expression.op) {
    std::vector<Inst*> parts;
    parts.reserve(expression.parts.size());
    for (const Expression& part : expression.parts) parts.push_back(evaluate(part, scope));
    if (!has(*expression.op, IsConstant)) {
      return module_->intern(*expression.op, parts, nullptr, expression.bits);
    }
    return module_->intern(*expression.op, std::span<Inst* const>(parts).subspan(1), parts[0]);
  }
  const std::string name = lookupName(expression.token);
  for (; scope != nullptr; scope = scope->scope()) {
    const auto& names = scopes_[scope];
    if (const auto found = names.find(name); found != names.end()) return found->second;
  }
  throw Error(expression.token.describe() + " is not defined here", expression.token.position);
}

} // namespace passproof::ir::text
