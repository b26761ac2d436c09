// Turns the IR's jumps into Slang's control flow.

#include <algorithm>
#include <iterator>
#include <utility>

#include "passproof/ir/slang/out/statement.h"

namespace passproof::ir::slang::out {
namespace {

using Kind = Statement::Kind;
using Blocks = std::vector<const Inst*>;

void append(Statements& to, Statements from) {
  to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

/// Inside `do { } while (false)` if any of them jumps to `end`.
Statements endingAt(Statements statements, const Inst* end) {
  if (!jumpsTo(statements, end)) return statements;
  return {Statement{.kind = Kind::Once, .target = end, .body = std::move(statements)}};
}

/// `continue` has no label, so it cannot leave an inner loop.
bool jumpsFromInnerLoop(const Statements& statements, const Inst* block) {
  return std::ranges::any_of(statements, [&](const Statement& statement) {
    const bool loops = statement.kind == Kind::Loop || statement.kind == Kind::Once;
    const auto search = loops ? jumpsTo : jumpsFromInnerLoop;
    return search(statement.body, block) || search(statement.other, block);
  });
}

bool isLoopTest(const Statement& statement, const Statement& loop) {
  return statement.kind == Kind::If && statement.other.empty() && statement.body.size() == 1 &&
         statement.body[0].kind == Kind::Jump && statement.body[0].target == loop.target;
}

void chooseLoopForm(Statement& loop) {
  if (!loop.body.empty() && isLoopTest(loop.body.front(), loop)) {
    loop.value = negation(loop.body.front().value);
    loop.body.erase(loop.body.begin());
  }
  const bool hasTest = !loop.value.text.empty();
  const bool endsInTest = !hasTest && !loop.other.empty() && isLoopTest(loop.other.back(), loop);
  if (endsInTest && !jumpsTo(loop.other, loop.header)) {
    loop.value = negation(loop.other.back().value);
    loop.testsLast = true;
    loop.other.pop_back();
  }
  const bool hasStep =
      !loop.testsLast && loop.other.size() == 1 && loop.other[0].kind == Kind::Assign;
  const bool canContinue = hasStep || loop.other.empty();
  if (!canContinue || jumpsFromInnerLoop(loop.body, loop.next)) {
    loop.body = endingAt(std::move(loop.body), loop.next);
  }
  if (!canContinue) append(loop.body, endingAt(std::exchange(loop.other, {}), loop.header));
}

/// Falling off the end of `statements` reaches each of `after`.
void shape(Statements& statements, const Blocks& after);

Statements shaped(Statement statement, const Blocks& after) {
  const Inst* end = statement.target;
  switch (statement.kind) {
  case Kind::Once: shape(statement.body, after); return endingAt(std::move(statement.body), end);
  case Kind::If:
    shape(statement.body, after);
    shape(statement.other, after);
    if (statement.body.empty() && !statement.other.empty()) {
      statement.value = negation(statement.value);
      std::swap(statement.body, statement.other);
    }
    return endingAt({std::move(statement)}, end);
  case Kind::Switch:
    for (std::size_t index = 0; index < statement.body.size(); ++index) {
      const bool isLast = index + 1 == statement.body.size();
      const Inst* following = isLast ? nullptr : statement.body[index + 1].target;
      Statements& arm = statement.body[index].body;
      shape(arm, {following});
      if (following != nullptr) arm = endingAt(std::move(arm), following);
    }
    break;
  case Kind::Loop:
    shape(statement.body, {statement.next});
    shape(statement.other, {statement.header});
    chooseLoopForm(statement);
    break;
  default: break;
  }
  return {std::move(statement)};
}

void shape(Statements& statements, const Blocks& after) {
  if (!statements.empty() && statements.back().kind == Kind::Jump &&
      std::ranges::find(after, statements.back().target) != after.end()) {
    statements.pop_back();
  }
  Statements result;
  for (Statement& statement : statements) {
    Blocks reached = &statement == &statements.back() ? after : Blocks();
    reached.push_back(statement.target);
    append(result, shaped(std::move(statement), reached));
  }
  statements = std::move(result);
}

} // namespace

bool jumpsTo(const Statements& statements, const Inst* block) {
  return std::ranges::any_of(statements, [&](const Statement& statement) {
    if (statement.kind == Kind::Jump) return statement.target == block;
    return jumpsTo(statement.body, block) || jumpsTo(statement.other, block);
  });
}

void shapeControl(Statements& statements) {
  if (!statements.empty() && statements.back().text == "return") statements.pop_back();
  shape(statements, {});
}

} // namespace passproof::ir::slang::out
