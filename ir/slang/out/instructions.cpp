#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "passproof/ir/constants.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/slang/out/forms.h"
#include "passproof/ir/slang/out/function.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"

namespace passproof::ir::slang::out {
namespace {

/// Whether nothing can read the variable before all of it is written.
bool isWrittenFirst(const Inst& var) {
  for (const Inst* later = var.next(); later != nullptr; later = later->next()) {
    const std::vector<Inst*> operands = later->operands();
    if (std::ranges::find(operands, &var) != operands.end()) return later->is(Op::Store);
  }
  return var.uses().empty();
}

bool isAbstractType(const Inst& type) {
  return type.is(Op::Param) || type.is(Op::Lookup) || type.is(Op::TypeOf);
}

bool isClosedType(const Inst& type) {
  return type.scope()->is(Op::Module);
}

} // namespace

void FunctionWriter::write(const Inst& inst) {
  if (inst.has(Volatile)) refuse("a volatile access", &inst);
  taken_ = {};
  switch (inst.op()) {
  case Op::Address:
  case Op::ValueOf:
  case Op::Unsize: return;
  case Op::Var: return writeVariable(inst);
  case Op::Insert: return writeInsert(inst);
  case Op::Splat: return writeSplat(inst);
  case Op::Select: return writeSelect(inst);
  case Op::Store: {
    // The store's operands are evaluated before it, so only the others have to go first.
    const Place place = placeOf(inst.operand(0));
    store(place, inst.operand(1));
    Statement assignment = std::move(statements_.back());
    statements_.pop_back();
    settleConflicts(effects_.of(inst));
    return statements_.push_back(std::move(assignment));
  }
  default: break;
  }
  const Effects own = effects_.of(inst);
  settleConflicts(own);
  taken_ = own;
  taken_.opens = std::ranges::any_of(inst.operands(), [](Inst* operand) {
    return operand->is(Op::ValueOf) || mentionsOpened(operand);
  });
  define(inst, withTakenEffects(expressionFor(inst)));
}

Expression FunctionWriter::expressionFor(const Inst& inst) {
  switch (inst.op()) {
  case Op::Load: return read(placeOf(inst.operand(0)));
  case Op::Extract:
    return read(follow({takeTyped(inst.operand(0)), inst.operand(0)->type()}, inst, 1));
  case Op::Call: return call(inst);
  case Op::SameType: return typeTest(inst);
  case Op::AssumeType: return assumption(inst);
  case Op::HasValue: return postfix(take(inst.operand(0)), ".hasValue");
  case Op::MakeAny:
    return speller_.existential(inst.type(), inst.operand(0)->type(), takeTyped(inst.operand(0)));
  case Op::Length:
    if (inst.operand(0)->type()->is(Op::PtrType)) refuse("the length of a buffer", &inst);
    return applied("uint", {postfix(takeTyped(inst.operand(0)), ".getCount()")});
  default: break;
  }
  // `&&` and `||` may skip their right side, which the IR's `and` and `or` do not.
  if ((inst.is(Op::And) || inst.is(Op::Or)) && isBoolLike(inst.type())) {
    const auto right = std::ranges::find(waiting_, inst.operand(1), &Waiting::value);
    if (right != waiting_.end() && !right->expression.effects.writes.empty()) settle(right->value);
  }
  // Slang rejects an element of an initialiser list that opens an existential.
  for (const Waiting& waiting : std::vector(waiting_)) {
    const bool isElement = inst.is(Op::Construct) && resolve(inst.type())->is(Op::ArrayType) &&
                           users_[waiting.value->id()].front() == &inst;
    if (isElement && waiting.expression.effects.opens) settle(waiting.value);
  }
  // A lone list would be taken for the struct's own.
  const bool takesLists = inst.is(Op::Construct) && inst.operandCount() > 1;
  std::vector<Expression> operands;
  for (Inst* operand : inst.operands()) {
    if (operand->is(Op::String)) {
      operands.emplace_back();
    } else {
      operands.push_back(takesLists ? take(operand) : takeTyped(operand));
    }
  }
  return speller_.operation(inst, std::move(operands));
}

FunctionWriter::Place FunctionWriter::follow(Place place, const Inst& access,
                                             std::size_t firstStep) {
  for (Inst* step : access.operands(firstStep)) {
    if (isEnum(place.type)) return {place.expression, place.type, true};
    const Expression index = step->is(Op::Key) ? Expression{} : take(step);
    place.expression = speller_.member(place.expression, place.type, step, index);
    place.type = typeAtPath(place.type, {step});
  }
  return place;
}

FunctionWriter::Place FunctionWriter::placeOf(Inst* pointer) {
  if (pointer->is(Op::Address)) return follow(placeOf(pointer->operand(0)), *pointer, 1);
  Inst* type = pointeeOf(pointer->type());
  if (!pointer->is(Op::Global)) return {{.text = variableFor(*pointer)}, type};
  const Inst* member = findForm(*pointer, kStaticForm);
  if (member == nullptr) return {{.text = speller_.name(*pointer)}, type};
  return {{.text = speller_.type(member->operand(1)) + "." + speller_.name(*member->operand(2))},
          type};
}

Expression FunctionWriter::read(const Place& place) {
  if (!place.isEnumNumber) return place.expression;
  return applied(speller_.type(fieldsOf(place.type).front().type), {place.expression});
}

void FunctionWriter::store(const Place& place, Inst* value) {
  const Expression stored = take(value);
  assign(place.expression.text,
         place.isEnumNumber ? speller_.construction(place.type, {stored}) : stored);
}

void FunctionWriter::writeVariable(const Inst& var) {
  if (var.operandCount() == 0) {
    // To read a variable that was never written is undefined behaviour in Slang.
    if (!isWrittenFirst(var)) assign(variableFor(var), speller_.zero(pointeeOf(var.type())));
    return;
  }
  // A parameter is a variable too, if its first value is not needed again.
  const Inst* first = var.operand(0);
  const Inst* entry = func_.firstChild();
  if (first->is(Op::Param) && first->parent() == entry && var.parent() == entry &&
      users_[first->id()].size() == 1 && names_[first->id()] != "this") {
    names_[var.id()] = names_[first->id()];
    return;
  }
  const Expression value = take(var.operand(0));
  assign(variableFor(var), value);
}

void FunctionWriter::writeInsert(const Inst& insert) {
  Inst* base = insert.operand(0);
  if (base->is(Op::Insert) && base->parent() == insert.parent() && users_[base->id()].size() == 1 &&
      !names_.contains(insert.id())) {
    names_[insert.id()] = variableFor(*base);
  } else {
    const Expression first = take(base);
    assign(variableFor(insert), first);
  }
  store(follow({{.text = variableFor(insert)}, insert.type()}, insert, 2), insert.operand(1));
}

void FunctionWriter::writeSplat(const Inst& splat) {
  Inst* type = resolve(splat.type());
  const Expression element = take(splat.operand(0));
  constexpr std::uint64_t kLongestList = 8;
  const std::uint64_t count = type->is(Op::VectorType) ? 1 : memberCount(type).value_or(~0ULL);
  if (count <= kLongestList) {
    return define(splat,
                  withTakenEffects(speller_.construction(type, std::vector(count, element))));
  }
  const std::string index = freshName(true);
  const std::string& array = variableFor(splat);
  const std::string length = speller_.value(type->operand(1)).at(Precedence::Sum);
  statements_.push_back({.text = fmt::format("for (uint {0} = 0; {0} < {1}; {0}++) {2}[{0}] = {3}",
                                             index, length, array, element.inContext())});
}

void FunctionWriter::writeSelect(const Inst& select) {
  // `?:` evaluates one side, and the IR's `select` both.
  for (const Waiting& waiting : std::vector(waiting_)) {
    const bool isSide = waiting.value == select.operand(1) || waiting.value == select.operand(2);
    if (isSide && !waiting.expression.effects.writes.empty()) settle(waiting.value);
  }
  if (isSelectable(speller_, select.type())) {
    return define(select, withTakenEffects(expressionFor(select)));
  }
  Statement branch{.kind = Statement::Kind::If, .value = take(select.operand(0))};
  for (const std::size_t side : {1U, 2U}) {
    Expression value = take(select.operand(side));
    (side == 1 ? branch.body : branch.other)
        .push_back({.kind = Statement::Kind::Assign,
                    .text = variableFor(select),
                    .value = std::move(value)});
  }
  statements_.push_back(std::move(branch));
}

/// What stands before the dot of a static member: a type, or the existential that hides it.
Expression FunctionWriter::memberOwner(Inst* table) {
  Inst* owner = conformerOf(*table);
  if (!owner->is(Op::TypeOf)) {
    if (mentionsOpened(owner)) refuse("a static member of an existential's associated type");
    return {.text = speller_.type(owner)};
  }
  const Expression whole = take(owner->operand(0));
  return speller_.mayBeEmpty(owner->operand(0)->type()) ? postfix(whole, ".value") : whole;
}

Expression FunctionWriter::call(const Inst& call) {
  Inst* callee = calleeOf(call);
  if (!isCallable(callee)) refuse("a call that needs two values of one opened type", &call);
  effects_.requireNoAliasing(call);
  std::size_t first = 1;
  Expression result;
  if (callee->is(Op::Lookup)) {
    const Inst& requirement = requirementOf(*callee);
    const bool isStatic = receiverOf(requirement) == Receiver::None;
    result = isStatic ? memberOwner(callee->operand(0)) : takeTyped(call.operand(first++));
    result = postfix(result, "." + speller_.name(*callee->operand(1)));
    if (isProperty(requirement)) return result;
  } else {
    result.text = speller_.reference(callee);
  }
  std::vector<Expression> arguments;
  const bool infers = !callee->is(Op::Lookup) && mentionsOpened(callee);
  for (Inst* argument : call.operands(first)) {
    arguments.push_back(infers ? takeTyped(argument) : take(argument));
  }
  if (infers) return applied(result.text, arguments);
  return {.text = result.text + "(" + convertedList(arguments) + ")"};
}

Expression FunctionWriter::typeTest(const Inst& test) {
  Inst* left = resolve(test.operand(0));
  Inst* right = resolve(test.operand(1));
  if (isClosedType(*left) && isClosedType(*right)) {
    return {.text = left == right ? "true" : "false"};
  }
  if (!isAbstractType(*left) || right->is(Op::TypeOf)) std::swap(left, right);
  if (!isAbstractType(*left) || mentionsOpened(right) || right->is(Op::AnyType) ||
      (left->is(Op::TypeOf) && optionalContent(left->operand(0)->type()) != nullptr)) {
    refuse("this comparison of types", &test);
  }
  std::string subject;
  if (left->is(Op::TypeOf)) {
    subject = memberOwner(tableOf(left->operand(0))).at(Precedence::Atom);
  } else if (isOpened(left)) {
    refuse("a test of an existential's associated type", &test);
  } else {
    subject = speller_.type(left);
  }
  return {.text = subject + " is " + speller_.type(right), .precedence = Precedence::Choice};
}

Expression FunctionWriter::assumption(const Inst& assume) {
  Inst* from = resolve(assume.operand(0)->type());
  Inst* to = resolve(assume.type());
  if (from->is(Op::TypeOf)) {
    if (Inst* content = optionalContent(from->operand(0)->type())) from = resolve(content);
  }
  Expression value = takeTyped(assume.operand(0));
  if (from == to) return value;
  if (!isAbstractType(*from) || mentionsOpened(to) || to->is(Op::AnyType)) {
    refuse("this `assume_type`", &assume);
  }
  return {.text = "(" + value.at(Precedence::Atom) + " as " + speller_.type(to) + ").value"};
}

} // namespace passproof::ir::slang::out
