#include "passproof/ir/slang/out/statement.h"

#include <ranges>
#include <utility>

#include "passproof/ir/slang/out/forms.h"

namespace passproof::ir::slang::out {
namespace {

std::string simpleText(const Statement& statement) {
  if (statement.kind == Statement::Kind::Plain) return statement.text;
  const Expression& value = statement.value;
  if (!statement.type.empty()) {
    return statement.type + " " + statement.text + " = " + value.inContext();
  }
  const bool updates = value.left == statement.text && value.precedence >= Precedence::Bits;
  if (!updates) return statement.text + " = " + value.inContext();
  if (value.precedence == Precedence::Sum && (value.right == "1u" || value.right == "1")) {
    return statement.text + value.symbol + value.symbol;
  }
  return statement.text + " " + value.symbol + "= " + value.right;
}

std::string loopHead(const Statement& loop) {
  const std::string& test = loop.value.text;
  if (loop.other.empty()) return test.empty() ? "for (;;)" : "while (" + test + ")";
  const std::string start = loop.start.empty() ? "" : simpleText(loop.start.front());
  const char* attribute = loop.unrolls && !start.empty() && !test.empty() ? "[ForceUnroll] " : "";
  return attribute + ("for (" + start + "; " + test + "; " + simpleText(loop.other.front()) + ")");
}

class PassageWriter {
public:
  std::vector<Passage> write(const Statements& statements) {
    std::vector<Passage> passages;
    for (const Statement& statement : statements) {
      passages.push_back(write(statement));
      if (statement.kind != Statement::Kind::If || statement.other.empty()) continue;
      passages.push_back(control("else", statement.other));
    }
    return passages;
  }

private:
  struct Breakable {
    const Statement* statement;
    std::string label;
  };

  Passage control(std::string head, const Statements& body) {
    Passage passage = braced(std::move(head), write(body));
    // A declaration cannot be the whole of a branch.
    passage.isControl = body.size() != 1 || body.front().type.empty();
    return passage;
  }

  Passage write(const Statement& statement) {
    switch (statement.kind) {
    case Statement::Kind::Plain:
    case Statement::Kind::Assign: return {.head = simpleText(statement) + ";"};
    case Statement::Kind::Jump: return {.head = jump(statement.target)};
    case Statement::Kind::If: return control("if (" + statement.value.text + ")", statement.body);
    case Statement::Kind::Case: return braced(statement.text, write(statement.body));
    default: return breakable(statement);
    }
  }

  Passage breakable(const Statement& statement) {
    around_.push_back({&statement, ""});
    Passage passage = control("do", statement.body);
    if (statement.kind == Statement::Kind::Switch) {
      passage.head = "switch (" + statement.value.text + ")";
    } else if (statement.kind == Statement::Kind::Once || statement.testsLast) {
      passage.tail = " while (" + (statement.testsLast ? statement.value.text : "false") + ");";
    } else {
      passage.head = loopHead(statement);
    }
    if (!around_.back().label.empty()) passage.head = around_.back().label + ": " + passage.head;
    around_.pop_back();
    return passage;
  }

  std::string jump(const Inst* target) {
    for (Breakable& outer : std::views::reverse(around_)) {
      if (outer.statement->next == target) return "continue;";
      if (outer.statement->target != target) continue;
      if (&outer == &around_.back()) return "break;";
      if (outer.label.empty()) outer.label = "exit" + std::to_string(++labels_);
      return "break " + outer.label + ";";
    }
    refuse("a jump into another case of a switch", target);
  }

  std::vector<Breakable> around_;
  unsigned labels_ = 0;
};

} // namespace

std::vector<Passage> passagesOf(const Statements& statements) {
  return PassageWriter().write(statements);
}

} // namespace passproof::ir::slang::out
