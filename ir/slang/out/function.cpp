#include "passproof/ir/slang/out/function.h"

#include <algorithm>
#include <utility>

#include "passproof/ir/generics.h"
#include "passproof/ir/slang/out/forms.h"
#include "passproof/ir/types.h"

namespace passproof::ir::slang::out {
namespace {

/// A longer expression reads better with a name.
constexpr std::size_t kLongestOperand = 64;

/// These are spelled afresh at each use, and never get a variable.
bool isTransparent(const Inst& value) {
  return value.is(Op::Address) || value.is(Op::ValueOf) || value.is(Op::Unsize);
}

bool isLocal(const Inst& value) {
  return !value.has(Hoistable) && value.parent() != nullptr && value.parent()->is(Op::Block);
}

} // namespace

bool isSelectable(const Speller& speller, Inst* type) {
  if (isOpened(type)) return false;
  return !resolve(type)->is(Op::AnyType) || optionalContent(type) != nullptr ||
         speller.mayBeEmpty(type);
}

Inst* calleeOf(const Inst& call) {
  const Inst* home = homeEntryOf(*call.operand(0));
  return home != nullptr ? lookup(home->parent(), home->operand(0)) : call.operand(0);
}

FunctionWriter::FunctionWriter(Speller& speller, const EffectFinder& effects, const Inst& func,
                               bool isMethod)
    : speller_(speller), effects_(effects), func_(func), dominators_(func), structure_(func) {
  for (const Inst* param : func.params()) {
    const bool isThis = isMethod && param->previous() == nullptr;
    names_[param->id()] = isThis ? "this" : paramNames_.emplace_back(freshName());
  }
  for (const Inst* block : dominators_.order()) {
    for (const Inst* inst : block->body()) {
      if (!isTransparent(*inst)) noteUses(*inst);
    }
  }
}

std::vector<Passage> FunctionWriter::body() {
  writeFrom(func_.firstChild());
  shapeControl(statements_);
  declareVariables(statements_, variables_);
  return passagesOf(statements_);
}

void FunctionWriter::noteUses(const Inst& user) {
  std::vector<Inst*> operands = user.operands();
  if (user.is(Op::Call) && operands[0]->is(Op::Lookup) &&
      receiverOf(requirementOf(*operands[0])) != Receiver::None) {
    operands.erase(operands.begin());
  }
  // Its operand is spelled for each element.
  if (user.is(Op::Splat) && !resolve(user.type())->is(Op::VectorType)) noteUse(user, operands[0]);
  for (Inst* operand : operands) noteUse(user, operand);
}

void FunctionWriter::noteUse(const Inst& user, Inst* value) {
  if (value->is(Op::Lookup)) value = conformerOf(*value->operand(0));
  if (value->is(Op::TypeOf) || isTransparent(*value)) {
    for (Inst* operand : value->operands()) noteUse(user, operand);
  } else if (isLocal(*value)) {
    users_[value->id()].push_back(&user);
  }
}

std::string FunctionWriter::freshName(bool isCounter) {
  const std::string_view letters = isCounter ? "ijk" : "abcdefghnpqrstuv";
  std::size_t& count = isCounter ? counterCount_ : nameCount_;
  for (;; ++count) {
    const std::size_t round = count / letters.size();
    std::string name = letters[count % letters.size()] + (round > 0 ? std::to_string(round) : "");
    if (speller_.isTaken(name)) continue;
    ++count;
    return name;
  }
}

const std::string& FunctionWriter::variableFor(const Inst& value, bool isCounter) {
  const auto [entry, isNew] = names_.try_emplace(value.id());
  if (isNew) {
    Inst* type = value.is(Op::Var) ? pointeeOf(value.type()) : value.type();
    entry->second = freshName(isCounter);
    variables_.push_back({entry->second, speller_.type(type)});
  }
  return entry->second;
}

void FunctionWriter::assign(const std::string& target, Expression value) {
  statements_.push_back(
      {.kind = Statement::Kind::Assign, .text = target, .value = std::move(value)});
}

void FunctionWriter::define(const Inst& value, Expression expression) {
  const std::vector<const Inst*>& users = users_[value.id()];
  if (users.empty() && value.is(Op::Call) && expression.text.ends_with(")")) {
    statements_.push_back({.text = expression.text});
  } else if (users.size() == 1 && users.front()->parent() == value.parent() &&
             !names_.contains(value.id())) {
    waiting_.push_back({&value, std::move(expression)});
  } else {
    assign(variableFor(value), std::move(expression));
  }
}

void FunctionWriter::settle(const Inst* value) {
  const auto found = std::ranges::find(waiting_, value, &Waiting::value);
  if (found == waiting_.end()) return;
  assign(variableFor(*value), std::move(found->expression));
  waiting_.erase(found);
}

void FunctionWriter::settleConflicts(const Effects& effects) {
  for (const Waiting& waiting : std::vector(waiting_)) {
    if (waiting.expression.effects.conflictsWith(effects)) settle(waiting.value);
  }
}

void FunctionWriter::settleAll() {
  while (!waiting_.empty()) settle(waiting_.front().value);
}

Expression FunctionWriter::take(Inst* value) {
  if (value->is(Op::Unsize)) return takeTyped(value->operand(0));
  if (value->is(Op::ValueOf)) {
    Inst* whole = value->operand(0);
    return speller_.mayBeEmpty(whole->type()) || optionalContent(whole->type()) != nullptr
               ? postfix(take(whole), ".value")
               : take(whole);
  }
  if (value->type()->is(Op::PtrType)) {
    const Place place = placeOf(value);
    if (place.isEnumNumber) refuse("a pointer to the number in an enum", value);
    return place.expression;
  }
  if (value->is(Op::Lookup)) {
    return postfix(memberOwner(value->operand(0)), "." + speller_.name(*value->operand(1)));
  }
  if (!isLocal(*value)) return speller_.value(value);

  const auto found = std::ranges::find(waiting_, value, &Waiting::value);
  if (found == waiting_.end()) return {.text = variableFor(*value)};
  const bool isWhole =
      users_[value->id()].front()->is(Op::Store) || users_[value->id()].front()->has(Terminator);
  if (!isWhole && found->expression.inContext().size() > kLongestOperand) {
    settle(value);
    return take(value);
  }
  Expression expression = std::move(found->expression);
  waiting_.erase(found);
  taken_.add(expression.effects);
  return expression;
}

/// For a place where Slang cannot tell which type is wanted.
Expression FunctionWriter::takeTyped(Inst* value) {
  const auto found = std::ranges::find(waiting_, value, &Waiting::value);
  if (found != waiting_.end() && found->expression.text.empty()) settle(value);
  Expression expression = take(value);
  if (!expression.text.empty()) return expression;
  const std::string name = freshName();
  variables_.push_back({name, speller_.type(value->type())});
  assign(name, expression);
  return {.text = name};
}

Expression FunctionWriter::withTakenEffects(Expression expression) {
  expression.effects = std::exchange(taken_, {});
  return expression;
}

} // namespace passproof::ir::slang::out
