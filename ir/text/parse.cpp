#include <algorithm>
#include <deque>

#include <fmt/core.h>

#include "passproof/ir/builder.h"
#include "passproof/ir/limits.h"
#include "passproof/ir/text.h"
#include "passproof/ir/text/expression.h"
#include "passproof/ir/text/spelling.h"
#include "passproof/ir/types.h"

namespace passproof::ir {
namespace {

using text::Expression;
using text::Nesting;
using text::Token;

bool isOperation(const OpInfo& row) {
  return row.typing <= Typing::Control;
}

bool isDecorationRow(const OpInfo& row) {
  return row.typing == Typing::Decoration;
}

bool isNamedDefinition(const OpInfo& row) {
  return row.op == Op::Struct || row.op == Op::Interface || row.op == Op::Table ||
         row.op == Op::Generic || row.op == Op::Func || row.op == Op::Global ||
         row.op == Op::SpecConst;
}

/// Makes every instruction as it reads, and gives them their types and operands at the end.
class Parser {
public:
  Parser(Module& module, std::string_view source)
      : module_(&module), lexer_(source), expressions_(module, lexer_) {}

  void run() {
    header();
    for (lexer_.skipNewlines(); lexer_.peek().kind != Token::Kind::End; lexer_.skipNewlines()) {
      item(module_->root(), {});
      endLine();
    }
    for (const Draft& draft : drafts_) finish(draft);
    for (const Draft& draft : drafts_) {
      if (draft.inst->is(Op::Func)) updateFuncType(draft.inst, draft.inst->type());
    }
  }

private:
  struct Draft {
    Inst* inst;
    /// For a function, its result.
    std::optional<Expression> type;
    std::vector<Expression> operands;
  };

  Draft& begin(Inst* parent, Op op, Position position) {
    if (drafts_.size() == kMostInstructions) {
      throw PastLimit(kMostInstructions, "instructions", position);
    }
    Inst* inst = module_->create(atEnd(parent), op);
    inst->setPosition(position);
    return drafts_.emplace_back(Draft{inst, {}, {}});
  }

  void finish(const Draft& draft) {
    Inst* inst = draft.inst;
    const Inst* scope = inst->is(Op::Generic) ? inst : inst->scope();
    std::vector<Inst*> operands;
    operands.reserve(draft.operands.size());
    for (const Expression& operand : draft.operands) {
      operands.push_back(expressions_.evaluate(operand, scope));
    }
    inst->setOperands(operands);
    if (draft.type) inst->setType(expressions_.evaluate(*draft.type, scope));
  }

  void header() {
    lexer_.skipNewlines();
    if (!lexer_.accept(kTextMagic)) {
      lexer_.expected(fmt::format("the header `{} {}`", kTextMagic, kTextVersion));
    }
    if (lexer_.peek().kind != Token::Kind::Number) lexer_.expected("the format version");
    const Token version = lexer_.take();
    if (version.text != std::to_string(kTextVersion)) {
      throw Error(fmt::format("the format version is {}, but this passproof reads only version {}",
                              version.describe(), kTextVersion),
                  version.position);
    }
    endLine();
  }

  [[nodiscard]] bool atLineEnd() const {
    const Token& token = lexer_.peek();
    return token.kind == Token::Kind::Newline || token.kind == Token::Kind::End ||
           token.text == "}";
  }

  void endLine() {
    if (!atLineEnd()) lexer_.expected("the end of the line");
  }

  /// Calls `line` for each line between braces.
  template <typename Line> void braces(const Line& line) {
    const Position start = lexer_.peek().position;
    lexer_.expect("{");
    for (lexer_.skipNewlines(); !lexer_.accept("}"); lexer_.skipNewlines()) {
      if (lexer_.peek().kind == Token::Kind::End) {
        lexer_.expected(fmt::format("`}}` to close the `{{` of line {}", start.line));
      }
      line();
    }
  }

  Token newName(const Inst* parent) {
    return lexer_.expectName(parent == module_->root() ? '@' : '%');
  }

  void item(Inst* parent, Nesting nesting) {
    if (++definitions_ > kMostDefinitions) {
      throw PastLimit(kMostDefinitions, "definitions", lexer_.peek().position);
    }
    if (lexer_.peek().kind == Token::Kind::Name) return operation(parent);
    const std::optional<Op> op = text::findOp(lexer_.peek().text, isNamedDefinition);
    if (!op) lexer_.expected("a definition, such as `func`, `struct` or `global`");
    Draft& draft = begin(parent, *op, lexer_.take().position);
    Inst* inst = draft.inst;
    expressions_.define(newName(parent), inst);

    if (*op == Op::Func) {
      params(makeBlock(atEnd(inst)));
      lexer_.expect("->");
      draft.type = expressions_.read();
    } else if (*op == Op::Generic || *op == Op::Interface) {
      params(inst);
    } else if (*op != Op::Struct) {
      lexer_.expect(":");
      draft.type = expressions_.read();
      if (*op != Op::Table && lexer_.accept("=")) draft.operands.push_back(expressions_.read());
    }
    decorations(inst);

    if (*op == Op::Func) return funcBody(inst);
    if (*op == Op::Generic) return genericBody(draft, nesting.deeper(lexer_));
    if (*op != Op::Global && *op != Op::SpecConst) braces([&] { member(inst); });
  }

  void params(Inst* parent) {
    lexer_.expect("(");
    if (lexer_.accept(")")) return;
    do {
      Draft& draft = begin(parent, Op::Param, lexer_.peek().position);
      expressions_.define(newName(parent), draft.inst);
      if (!parent->is(Op::Interface)) {
        lexer_.expect(":");
        draft.type = expressions_.read();
      } else if (draft.inst == parent->firstChild()) {
        draft.inst->setType(typeKind(*module_));
      } else {
        draft.inst->setType(tableType(parent, parent->firstChild()));
      }
    } while (lexer_.accept(","));
    lexer_.expect(")");
  }

  void decorations(Inst* owner) {
    if (!lexer_.accept("[")) return;
    do {
      const std::optional<Op> op = text::findOp(lexer_.peek().text, isDecorationRow);
      if (!op) lexer_.expected("a decoration");
      Draft& draft = begin(owner, *op, lexer_.take().position);
      if (lexer_.accept("(")) expressions_.readList(draft.operands, ")");
      text::checkOperandCount(*op, draft.operands.size(), draft.inst->position());
    } while (lexer_.accept(","));
    lexer_.expect("]");
  }

  void member(Inst* parent) {
    if (!lexer_.atName('.')) lexer_.expected("a key, such as `.name`");
    Op op = parent->is(Op::Struct) ? Op::Field : Op::Requirement;
    if (parent->is(Op::Table)) op = Op::Entry;
    Draft& draft = begin(parent, op, lexer_.peek().position);
    draft.operands.push_back(expressions_.read());
    lexer_.expect(op == Op::Entry ? "=" : ":");
    draft.operands.push_back(expressions_.read());
    if (op == Op::Field && lexer_.accept("layout")) {
      lexer_.expect("(");
      expressions_.readList(draft.operands, ")");
    }
    if (!lexer_.accept(",")) endLine();
  }

  void genericBody(Draft& generic, Nesting nesting) {
    braces([&] {
      if (!generic.operands.empty()) lexer_.expected("`}` after `yield`");
      if (lexer_.accept("yield")) {
        generic.operands.push_back(expressions_.read());
      } else {
        item(generic.inst, nesting);
      }
      endLine();
    });
    if (generic.operands.empty()) {
      throw Error("this generic does not end with `yield`", generic.inst->position());
    }
  }

  void funcBody(Inst* func) {
    Inst* block = func->firstChild();
    block->setPosition(func->position());
    std::size_t blocks = 0;
    braces([&] {
      if (!lexer_.atName('^')) {
        operation(block);
        return endLine();
      }
      if (++blocks > kMostBlocks) {
        throw PastLimit(kMostBlocks, "blocks in one function", lexer_.peek().position);
      }
      // The first block needs no label, but may have one.
      if (!block->body().empty() || !block->name().empty()) block = makeBlock(atEnd(func));
      block->setPosition(lexer_.peek().position);
      expressions_.define(lexer_.take(), block);
      if (lexer_.peek().text == "(") params(block);
      lexer_.expect(":");
    });
  }

  void operation(Inst* parent) {
    const Position position = lexer_.peek().position;
    std::optional<Token> name;
    std::optional<Expression> type;
    if (lexer_.peek().kind == Token::Kind::Name) {
      name = newName(parent);
      lexer_.expect(":");
      type = expressions_.read();
      lexer_.expect("=");
    }
    const std::optional<Op> op = text::findOp(lexer_.peek().text, isOperation);
    if (!op) lexer_.expected("an opcode");
    if (has(*op, NoResult) == name.has_value() && *op != Op::Call) {
      throw Error(lexer_.peek().describe() +
                      (name ? " has no result to name" : " needs `%name: TYPE =` in front of it"),
                  position);
    }
    lexer_.take();

    Draft& draft = begin(parent, *op, position);
    draft.type = std::move(type);
    if (name) expressions_.define(*name, draft.inst);
    if (!name && *op == Op::Call) draft.inst->setType(voidType(*module_));
    draft.inst->setFlags(flags());
    operands(*op, draft.operands);
    text::checkOperandCount(*op, draft.operands.size(), position);
    decorations(draft.inst);
  }

  Flags flags() {
    const auto& names = text::kFlagNames;
    unsigned flags = 0;
    while (lexer_.peek().kind == Token::Kind::Word) {
      const auto* name = std::find(names.begin(), names.end(), lexer_.peek().text);
      if (name == names.end()) break;
      flags |= 1U << static_cast<unsigned>(name - names.begin());
      lexer_.take();
    }
    return static_cast<Flags>(flags);
  }

  Expression target() {
    if (!lexer_.atName('^')) lexer_.expected("a block, such as `^next`");
    return expressions_.read();
  }

  Expression labelledTarget(std::string_view label) {
    if (!lexer_.accept(",")) lexer_.expected(fmt::format("`, {}^block`", label));
    if (!label.empty()) lexer_.expect(label.substr(0, label.size() - 1));
    return target();
  }

  void operands(Op op, std::vector<Expression>& list) {
    if (op == Op::Br || op == Op::Loop) {
      list.push_back(target());
      if (lexer_.accept("(")) expressions_.readList(list, ")");
      if (op == Op::Br) return;
      list.insert(list.begin() + 1, labelledTarget("merge "));
      list.insert(list.begin() + 2, labelledTarget("continue "));
      return;
    }
    if (atLineEnd() || lexer_.peek().text == "[") return;
    list.push_back(expressions_.read());
    if (op == Op::If) {
      for (const char* label : {"", "", "merge "}) list.push_back(labelledTarget(label));
    } else if (op == Op::Switch) {
      for (const char* label : {"merge ", "default "}) list.push_back(labelledTarget(label));
    }
    while (lexer_.accept(",")) {
      list.push_back(expressions_.read());
      if (op == Op::Switch) list.push_back(target());
    }
  }

  Module* module_;
  text::Lexer lexer_;
  text::Expressions expressions_;
  std::deque<Draft> drafts_;
  std::size_t definitions_ = 0;
};

} // namespace

bool looksLikeIr(std::string_view source) {
  try {
    text::Lexer lexer(source);
    lexer.skipNewlines();
    return lexer.peek().text == kTextMagic;
  } catch (const Error&) {
    return false;
  }
}

Module parse(std::string_view source) {
  Module module;
  Parser(module, source).run();
  return module;
}

} // namespace passproof::ir
