// Calls, existentials, and the forms that Slang's type-flow analysis lowers those to.
//
// An existential is a tag and some words. Opening one gives a `Choice` among the tables that it may
// hold, and a call of a choice is a `switch` on the tag. A set's tag is a number for its element.

#include <array>

#include "passproof/ir/slang/in/body.h"

namespace passproof::ir::slang::in {
namespace {

Value callChoice(const Operation& operation, const Term* callee,
                 const std::vector<Value>& arguments, const Type& result) {
  Values& values = operation.values;
  Context& context = operation.context();
  if (!callee->isOpen) {
    return values.convert(operation.body.program().call(values, callee, arguments, result), result);
  }
  const Budget::Step step(context.budget);
  const Term* choice = Terms::firstChoice(callee);
  Inst* tag = operation.body.tagDeciding(choice).inst;
  Builder& builder = values.builder();
  Builder start(builder.place());
  Inst* func = builder.place().parent->parent();
  Inst* merge = makeBlock(atEnd(func));
  Inst* merged = addParam(merge, dataOf(values.zero(result))->type());
  std::vector<Case> cases;
  for (std::uint32_t index = 0; index < choice->args.size(); ++index) {
    cases.push_back({values.word(index + 1).inst, makeBlock(atEnd(func))});
    builder.moveTo(atEnd(cases.back().target));
    const Term* pinned = context.terms.pin(callee, choice->scope, index);
    builder.br(merge, {callChoice(operation, pinned, arguments, result).inst});
  }
  Inst* empty = makeBlock(atEnd(func));
  Builder(atEnd(empty)).unreachable();
  start.switchOn(tag, merge, empty, cases);
  builder.moveTo(atEnd(merge));
  return {&result, merged};
}

Value callFunction(const Operation& operation) {
  const Term* callee = operation.term(0);
  if (callee->kind == Term::Kind::Definition && !callee->defines("func")) {
    const bool isPassed =
        callee->defines("param") || callee->defines("load") || callee->defines("get_field");
    if (isPassed) callee = operation[0].handles;
  }
  const std::vector<Value> arguments = operation.operands(1);
  Program& program = operation.body.program();
  const Type& result =
      operation.node.typeSlot != nullptr ? operation.type() : *operation.values.nothing().type;
  if (callee != nullptr && program.tracking() == Tracking::Annotated) {
    const bool isCut = operation.node.decoration("treatCallAsDifferentiableDecoration") != nullptr;
    callee = program.derivatives().annotated(callee, isCut ? "" : operation.node.slots[0]->text,
                                             operation.scope);
  }
  if (callee == nullptr || !callee->isOpen)
    return program.call(operation.values, callee, arguments, result);
  return callChoice(operation, callee, arguments, result);
}

Value makeExistential(const Operation& operation) {
  Context& context = operation.context();
  const Type& type = operation.type();
  if (!type.term->defines("interface") || type.term->isOpen) {
    throw Unsupported("an existential of type " + type.term->describe());
  }
  const Term* table = operation.term(1);
  const Term* tag = context.terms.split(table, [&](const Term* one) {
    context.evaluator.conformingType(one); // It refuses what is no table.
    return context.terms.integer(context.terms.builtin("UInt"),
                                 context.source.conformances.tagOf(type.term, one));
  });
  if (tag->kind == Term::Kind::Choice && tag->args.empty()) return operation.values.zero(type);
  Value held = operation[0];
  if (!table->isOpen) {
    held =
        operation.values.convert(held, context.types.of(context.evaluator.conformingType(table)));
  }
  return operation.values.assemble(type, {operation.body.valueOf(tag), held});
}

Value existentialValue(const Operation& operation) {
  const Value existential = operation[0];
  if (!existential.type->term->defines("interface")) {
    throw Unsupported("an existential held as " + existential.type->term->describe());
  }
  return operation.values.convert(operation.values.member(existential, 1), operation.type());
}

Value reinterpretBytes(const Operation& operation) {
  const Value value = operation[0];
  const Type& type = operation.type();
  const auto hasNoBytes = [](const Type& one) {
    return one.term->defines("interface") || (one.term->isOpen && one.shape != Type::Shape::Words);
  };
  if (value.type != &type && (hasNoBytes(type) || hasNoBytes(*value.type))) {
    throw Unsupported("the bytes of an existential");
  }
  return operation.values.reinterpret(value, type);
}

Value convertOperand(const Operation& operation) {
  return operation.values.convert(operation[0], operation.type());
}

Value reinterpretOptional(const Operation& operation) {
  const Value optional = operation[0];
  const bool isNone = optional.type->count == 0 || operation.type().count == 0;
  return isNone ? operation.values.zero(operation.type())
                : operation.values.convert(optional, operation.type());
}

Value tagOfElement(const Operation& operation) {
  return operation.values.word(operation.body.program().tagOf(operation.term(0)));
}

/// From the tag of a table to that of its entry.
Value mappedTag(const Operation& operation) {
  Values& values = operation.values;
  Context& context = operation.context();
  Program& program = operation.body.program();
  const Value tag = values.convert(operation[0], *values.word(0).type);
  const Term* tables = context.evaluator.evaluate(operation.node[0].type()[0], operation.scope);
  Value mapped = values.word(0);
  for (const Term* table : tables->args) {
    const Term* entry = context.evaluator.lookUp(table, operation.term(1));
    Inst* isThis =
        values.builder().compute(Op::Eq, {tag.inst, values.word(program.tagOf(table)).inst});
    mapped =
        values.select({values.truth(true).type, isThis}, values.word(program.tagOf(entry)), mapped);
  }
  return mapped;
}

/// Its first operand, the tag of the type, is never looked at, and is usually poison.
Value makeTaggedUnion(const Operation& operation) {
  return operation.values.assemble(operation.type(), operation.operands(1));
}

template <std::uint32_t kIndex> Value partOfUnion(const Operation& operation) {
  const Value whole = operation[0];
  if (!whole.type->term->is("TaggedUnionType")) {
    throw Unsupported("an operand of type " + whole.type->term->describe());
  }
  return operation.values.convert(operation.values.member(whole, kIndex), operation.type());
}

Value typeTagOfUnion(const Operation& operation) {
  return operation.values.undefined(operation.type());
}

constexpr auto kDispatchRules = std::to_array<Rule>({
    {"call", callFunction},
    {"makeExistential", makeExistential},
    {"extractExistentialValue", existentialValue},
    {"reinterpret", reinterpretBytes},
    {"packAnyValue", reinterpretBytes},
    {"unpackAnyValue", reinterpretBytes},
    {"ReinterpretOptional", reinterpretOptional},
    {"GetTagOfElementInSet", tagOfElement},
    {"GetTagForSuperSet", convertOperand},
    {"GetTagForSubSet", convertOperand},
    {"GetTagForMappedSet", mappedTag},
    {"MakeTaggedUnion", makeTaggedUnion},
    {"GetTagFromTaggedUnion", partOfUnion<0>},
    {"GetValueFromTaggedUnion", partOfUnion<1>},
    {"GetTypeTagFromTaggedUnion", typeTagOfUnion},
});

} // namespace

std::span<const Rule> dispatchRules() {
  return kDispatchRules;
}

} // namespace passproof::ir::slang::in
