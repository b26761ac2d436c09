#include <algorithm>
#include <utility>

#include "passproof/ir/control.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/op_groups.h"
#include "passproof/ir/slang/out/forms.h"
#include "passproof/ir/slang/out/function.h"
#include "passproof/ir/types.h"

namespace passproof::ir::slang::out {
namespace {

/// Puts each case straight before the one that it falls into.
Statements inFallingOrder(const Statements& cases, const Inst& branch) {
  const auto fallsInto = [](const Statement& from, const Statement& to) {
    return to.target != nullptr && jumpsTo(from.body, to.target);
  };
  Statements ordered;
  for (const Statement& first : cases) {
    if (std::ranges::any_of(cases, [&](const Statement& it) { return fallsInto(it, first); })) {
      continue;
    }
    for (const Statement* arm = &first; arm != nullptr;) {
      ordered.push_back(*arm);
      const auto next =
          std::ranges::find_if(cases, [&](const Statement& it) { return fallsInto(*arm, it); });
      arm = next != cases.end() ? &*next : nullptr;
    }
  }
  if (ordered.size() != cases.size()) refuse("two cases that fall into one", &branch);
  return ordered;
}

} // namespace

template <typename Write> Statements FunctionWriter::collect(const Write& write) {
  Statements outer = std::exchange(statements_, {});
  write();
  return std::exchange(statements_, std::move(outer));
}

void FunctionWriter::writeFrom(const Inst* block) {
  while (block != nullptr && dominators_.isReachable(block)) {
    for (const Inst* inst : block->body()) {
      if (!inst->has(Terminator)) write(*inst);
    }
    taken_ = {};
    block = writeTerminator(*terminatorOf(*block));
  }
}

/// Returns the block whose statements come next, if any.
const Inst* FunctionWriter::writeTerminator(const Inst& terminator) {
  switch (static_cast<ControlOp>(terminator.op())) {
  case ControlOp::Br: passArguments(terminator); return continueAt(terminator.operand(0));
  case ControlOp::If: writeIf(terminator); break;
  case ControlOp::Switch: writeSwitch(terminator); break;
  case ControlOp::Loop: writeLoop(terminator); break;
  case ControlOp::Return:
  case ControlOp::Unreachable: writeReturn(terminator); break;
  }
  return mergeOf(terminator);
}

/// Jumps, or returns the target if its statements can follow right here.
const Inst* FunctionWriter::continueAt(const Inst* target) {
  if (structure_.ownerOf(target) != nullptr || std::ranges::count(cases_, target) != 0) {
    statements_.push_back({.kind = Statement::Kind::Jump, .target = target});
    return nullptr;
  }
  const auto runs = [&](const Inst* block) { return dominators_.isReachable(block); };
  if (std::ranges::count_if(predecessors(*target), runs) > 1) {
    refuse("a join that is no merge block", target);
  }
  return target;
}

void FunctionWriter::writeEdge(const Inst* target) {
  writeFrom(continueAt(target));
}

void FunctionWriter::passArguments(const Inst& terminator) {
  const std::vector<Inst*> params = terminator.operand(0)->params().toVector();
  const std::vector<Inst*> arguments = argumentsOf(terminator);
  const auto isPassed = [&](std::size_t index) {
    const auto name = names_.find(arguments[index]->id());
    return name != names_.end() && name->second == variableFor(*params[index]);
  };
  // Only a back edge can read what it assigns. There, all is read before anything is assigned.
  std::size_t changing = 0;
  for (std::size_t index = 0; index < params.size(); ++index) changing += isPassed(index) ? 0 : 1;
  const bool needsCopies =
      changing > 1 && dominators_.dominates(terminator.operand(0), terminator.parent());
  std::vector<std::pair<std::string, Expression>> copies;
  for (std::size_t index = 0; index < params.size(); ++index) {
    if (isPassed(index)) continue;
    Expression value = take(arguments[index]);
    if (needsCopies && !arguments[index]->has(IsConstant) && --changing > 0) {
      const std::string copy = freshName();
      variables_.push_back({copy, speller_.type(params[index]->type())});
      assign(copy, std::move(value));
      copies.emplace_back(variableFor(*params[index]), Expression{.text = copy});
    } else if (needsCopies && arguments[index]->has(IsConstant)) {
      --changing;
      copies.emplace_back(variableFor(*params[index]), std::move(value));
    } else {
      assign(variableFor(*params[index]), withTakenEffects(std::move(value)));
    }
  }
  for (auto& [target, value] : copies) assign(target, std::move(value));
  settleAll();
}

/// What is unreachable may do anything, and returns.
void FunctionWriter::writeReturn(const Inst& terminator) {
  Inst* type = resultOf(func_.type());
  std::string text = "return";
  if (!resolve(type)->is(Op::VoidType)) {
    const bool hasValue = terminator.operandCount() != 0;
    text += " " + (hasValue ? take(terminator.operand(0)) : speller_.zero(type)).inContext();
  }
  settleAll();
  statements_.push_back({.text = text});
}

void FunctionWriter::writeIf(const Inst& branch) {
  Statement statement{.kind = Statement::Kind::If,
                      .value = withTakenEffects(take(branch.operand(0))),
                      .target = mergeOf(branch)};
  settleAll();
  statement.body = collect([&] { writeEdge(branch.operand(1)); });
  statement.other = collect([&] { writeEdge(branch.operand(2)); });
  if (!writeAsChoice(statement)) statements_.push_back(std::move(statement));
}

/// As `?:`, `&&` or `||`, if each arm is one expression for the merge block's one parameter.
bool FunctionWriter::writeAsChoice(const Statement& branch) {
  const std::vector<Inst*> params = branch.target->params().toVector();
  if (params.size() != 1 || !isSelectable(speller_, params[0]->type())) return false;
  const auto isExpression = [&](const Statements& arm) {
    return arm.size() == 2 && arm[0].kind == Statement::Kind::Assign &&
           !arm[0].value.text.empty() && arm[1].kind == Statement::Kind::Jump &&
           arm[1].target == branch.target && arm[0].text == variableFor(*params[0]);
  };
  if (!isExpression(branch.body) || !isExpression(branch.other)) return false;
  const Expression& ifTrue = branch.body[0].value;
  const Expression& ifFalse = branch.other[0].value;
  Expression result = choice(branch.value, ifTrue, ifFalse);
  for (const Expression* part : {&branch.value, &ifTrue, &ifFalse}) {
    result.effects.add(part->effects);
  }
  // The variable that the arms assigned is not needed after all.
  if (variables_.back().name == variableFor(*params[0])) variables_.pop_back();
  names_.erase(params[0]->id());
  define(*params[0], std::move(result));
  return true;
}

void FunctionWriter::writeSwitch(const Inst& branch) {
  const Inst* merge = mergeOf(branch);
  const Inst* fallback = branch.operand(2);
  if (casesOf(branch).empty()) {
    settleAll();
    Statements body = collect([&] { writeEdge(fallback); });
    statements_.push_back({.kind = Statement::Kind::Once, .target = merge, .body = body});
    return;
  }
  const Expression selector = take(branch.operand(0));
  settleAll();
  Statements arms;
  const auto label = [&](const Inst* target, const std::string& text) {
    const auto arm = std::ranges::find(arms, target, &Statement::target);
    if (arm != arms.end()) {
      arm->text += " " + text;
    } else {
      arms.push_back({.kind = Statement::Kind::Case, .text = text, .target = target});
    }
  };
  for (const Case& arm : casesOf(branch)) {
    label(arm.target, "case " + speller_.value(arm.value).inContext() + ":");
  }
  if (fallback != merge) label(fallback, "default:");

  const std::size_t outerCases = cases_.size();
  for (const Statement& arm : arms) cases_.push_back(arm.target);
  for (Statement& arm : arms) {
    const bool leaves = structure_.ownerOf(arm.target) != nullptr;
    arm.body = collect([&] { leaves ? writeEdge(arm.target) : writeFrom(arm.target); });
    if (leaves) arm.target = nullptr;
  }
  cases_.resize(outerCases);
  statements_.push_back({.kind = Statement::Kind::Switch,
                         .value = selector,
                         .target = merge,
                         .body = inFallingOrder(arms, branch)});
}

/// A parameter's next value goes straight into its variable, if the old one is no longer needed.
void FunctionWriter::shareCounterVariables(const Inst& loop) {
  const Inst* header = loop.operand(0);
  const Inst* next = continueOf(loop);
  const std::vector<Inst*>& order = structure_.order();
  const auto isInBody = [&](const Inst* user) {
    return std::ranges::find(order, user->parent()) < std::ranges::find(order, next);
  };
  for (const Inst* source : predecessors(*header)) {
    if (source == loop.parent() || !dominators_.isReachable(source)) continue;
    std::size_t index = 0;
    for (const Inst* param : header->params()) {
      const Inst* stepped = argumentsOf(*terminatorOf(*source))[index++];
      if (stepped->parent() != next || !isLanewise(stepped->op()) || source == next) continue;
      const bool isFree = std::ranges::all_of(
          users_[param->id()], [&](const Inst* user) { return user == stepped || isInBody(user); });
      if (isFree) names_.try_emplace(stepped->id(), variableFor(*param));
    }
  }
}

void FunctionWriter::writeLoop(const Inst& loop) {
  const Inst* header = loop.operand(0);
  for (const Inst* param : header->params()) variableFor(*param, param->next()->op() != Op::Param);
  passArguments(loop);
  shareCounterVariables(loop);
  Statement statement{.kind = Statement::Kind::Loop,
                      .target = mergeOf(loop),
                      .header = header,
                      .next = continueOf(loop),
                      .unrolls = loop.decoration(Op::Unroll) != nullptr};
  statement.body = collect([&] { writeFrom(header); });
  statement.other = collect([&] { writeFrom(continueOf(loop)); });
  statements_.push_back(std::move(statement));
}

} // namespace passproof::ir::slang::out
