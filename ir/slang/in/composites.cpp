// Vectors, matrices, arrays, structs, tuples, optionals and results, as values.

#include <algorithm>
#include <array>

#include "passproof/ir/slang/in/body.h"

namespace passproof::ir::slang::in {
namespace {

void appendScalars(Values& values, const Value& value, std::vector<Value>& scalars) {
  if (!value.type->isList()) return scalars.push_back(value);
  for (const Value& member : values.members(value)) appendScalars(values, member, scalars);
}

/// Takes what it needs from the front of `scalars`.
Value fromScalars(Values& values, const Type& type, std::span<const Value>& scalars) {
  if (!type.isList()) {
    if (scalars.empty()) throw Unsupported("too few operands");
    const Value first = scalars.front();
    scalars = scalars.subspan(1);
    return values.cast(first, type);
  }
  values.context().budget.spend(type.count);
  std::vector<Value> members;
  members.reserve(type.count);
  for (std::uint32_t index = 0; index < type.count; ++index) {
    members.push_back(fromScalars(values, *type.element, scalars));
  }
  return values.assemble(type, members);
}

Value makeNumbers(const Operation& operation) {
  std::vector<Value> scalars;
  for (const Value& operand : operation.operands())
    appendScalars(operation.values, operand, scalars);
  if (scalars.size() == 1) return operation.values.cast(scalars.front(), operation.type());
  std::span<const Value> rest = scalars;
  return fromScalars(operation.values, operation.type(), rest);
}

Value makeFromScalar(const Operation& operation) {
  return operation.values.cast(operation[0], operation.type());
}

Value makeFromElement(const Operation& operation) {
  return operation.values.fill(operation.type(), operation[0]);
}

Value makeFromMembers(const Operation& operation) {
  return operation.values.assemble(operation.type(), operation.operands());
}

Value makeTuple(const Operation& operation) {
  std::vector<Value> members;
  for (const Value& operand : operation.operands()) {
    const std::vector<Value> parts = operand.type->term->is("TypePack")
                                         ? operation.values.members(operand)
                                         : std::vector{operand};
    members.insert(members.end(), parts.begin(), parts.end());
  }
  // The last operand of a named tuple stands for its name.
  if (members.size() == operation.type().count + 1) members.pop_back();
  return operation.values.assemble(operation.type(), members);
}

/// Cuts rows and lanes off, or adds zeros.
Value reshaped(Values& values, const Value& value, const Type& type) {
  if (!type.isList()) return values.cast(values.members(value).at(0), type);
  std::vector<Value> members = values.members(value);
  values.context().budget.spend(type.count);
  members.resize(type.count, values.zero(*type.element));
  for (Value& member : members) member = reshaped(values, member, *type.element);
  return values.assemble(type, members);
}

Value reshape(const Operation& operation) {
  const Value value = operation[0];
  if (value.type->shape > Type::Shape::Matrix || operation.type().shape > Type::Shape::Matrix ||
      (value.type->isList() && value.type->count == 0)) {
    throw Unsupported("a reshape of " + value.type->term->describe());
  }
  return reshaped(operation.values, value, operation.type());
}

Value getField(const Operation& operation) {
  const Value base = operation[0];
  Value field = operation.values.member(base, operation.field(1, *base.type));
  if (!hasDerivative(operation.term(1))) field = operation.detached(field);
  // Where a tagged union can hold only one type, its users take the payload for that type.
  return field.type->isAnyValueStruct ? operation.values.convert(field, operation.type()) : field;
}

Value getElement(const Operation& operation) {
  const Value base = operation[0];
  return operation.values.element(base, operation[1]);
}

Value swizzle(const Operation& operation) {
  const Value base = operation[0];
  std::vector<Value> picked;
  for (std::size_t operand = 1; operand < operation.size(); ++operand) {
    const bool isScalar = base.type->shape == Type::Shape::Scalar;
    picked.push_back(isScalar ? base : operation.values.member(base, operation.index(operand)));
  }
  return picked.size() == 1 ? picked.front() : operation.values.assemble(operation.type(), picked);
}

Value withMember(Values& values, const Value& base, std::uint32_t index, const Value& member) {
  if (base.type->isList()) return values.withElement(base, values.word(index), member);
  std::vector<Value> members = values.members(base);
  if (index >= members.size()) throw Unsupported("an index out of range");
  members[index] = member;
  return values.assemble(*base.type, members);
}

Value swizzleSet(const Operation& operation) {
  Values& values = operation.values;
  Value base = operation[0];
  const Value source = operation[1];
  for (std::uint32_t lane = 0; lane + 2 < operation.size(); ++lane) {
    const Value member = operation.size() == 3 ? source : values.member(source, lane);
    base = withMember(values, base, operation.index(lane + 2), member);
  }
  return base;
}

Value updatedFrom(const Operation& operation, const Value& base, std::size_t step) {
  if (step >= operation.size()) return operation[1];
  const Budget::Step nested(operation.context().budget);
  Values& values = operation.values;
  if (!base.type->isList()) {
    const std::uint32_t index =
        base.type->keys.empty() ? operation.index(step) : operation.field(step, *base.type);
    return withMember(values, base, index,
                      updatedFrom(operation, values.member(base, index), step + 1));
  }
  const Value index = operation[step];
  const Value updated = step + 1 == operation.size()
                            ? operation[1]
                            : updatedFrom(operation, values.element(base, index), step + 1);
  return values.withElement(base, index, updated);
}

Value updateElement(const Operation& operation) {
  return updatedFrom(operation, operation[0], 2);
}

Value arrayLength(const Operation& operation) {
  const Value array = operation[0];
  const Type& type = array.type->shape == Type::Shape::Pointer ? pointeeOf(array) : *array.type;
  if (type.shape != Type::Shape::Array && type.count == 0)
    throw Unsupported("the length of " + type.term->describe());
  return operation.values.cast(operation.values.word(type.count), operation.type());
}

/// A member of an optional or a result. It never traps, as Slang hoists it above its test.
template <std::uint32_t kIndex> Value partOfSum(const Operation& operation) {
  const Value sum = operation[0];
  const Term* type = sum.type->term;
  if (type->is("OptionalNoneType")) return operation.values.zero(operation.type());
  if (type->is("Conditional") && sum.type->count == 0) {
    return operation.values.undefined(operation.type());
  }
  // `lowerConditionalType` lowers some operands before their uses.
  if (operation.node.is("getConditionalValue") && !type->is("Conditional")) {
    return sum.type->ir == operation.type().ir ? sum : operation.values.undefined(operation.type());
  }
  if (!type->is("Optional") && !type->is("Result") && !type->is("Conditional")) {
    throw Unsupported("an operand of type " + type->describe());
  }
  return operation.values.member(sum, kIndex);
}

Value makeOptional(const Operation& operation) {
  return operation.values.assemble(operation.type(), {operation[0], operation.values.truth(true)});
}

template <bool kIsError> Value makeResult(const Operation& operation) {
  Values& values = operation.values;
  const Type& type = operation.type();
  std::vector<Value> members = values.members(values.zero(type));
  if (!type.term->is("Result")) throw Unsupported("a result of type " + type.term->describe());
  members[0] = values.truth(kIsError);
  if (operation.size() != 0) members[kIsError ? 2 : 1] = operation[0];
  return values.assemble(type, members);
}

Value makeConditional(const Operation& operation) {
  return operation.type().count == 0 ? operation.values.zero(operation.type())
                                     : makeFromMembers(operation);
}

bool holdsOptional(const Type& type) {
  return type.term->is("Optional") || (type.isList() && holdsOptional(*type.element)) ||
         std::ranges::any_of(type.members, [](const Type* one) { return holdsOptional(*one); });
}

/// Zeros, but each optional in it is `none`. The language leaves the value of that undefined,
/// though slangc happens to clear it.
Value defaultOf(Values& values, const Type& type) {
  values.context().budget.spend(type.weight / 16);
  if (!holdsOptional(type)) return values.zero(type);
  if (type.term->is("Optional")) {
    return values.assemble(type, {values.undefined(type.member(0)), values.truth(false)});
  }
  if (type.isList()) return values.fill(type, defaultOf(values, *type.element));
  std::vector<Value> members;
  members.reserve(type.count);
  for (const Type* member : type.members) members.push_back(defaultOf(values, *member));
  return values.assemble(type, members);
}

Value makeDefault(const Operation& operation) {
  return defaultOf(operation.values, operation.type());
}

Value makeUndefined(const Operation& operation) {
  return operation.values.undefined(operation.type());
}

constexpr auto kCompositeRules = std::to_array<Rule>({
    {"makeVector", makeNumbers},
    {"makeMatrix", makeNumbers},
    {"MakeVectorFromScalar", makeFromScalar},
    {"makeMatrixFromScalar", makeFromScalar},
    {"makeArrayFromElement", makeFromElement},
    {"makeArray", makeFromMembers},
    {"makeStruct", makeFromMembers},
    {"makeTuple", makeTuple},
    {"vectorReshape", reshape},
    {"matrixReshape", reshape},
    {"get_field", getField},
    {"getElement", getElement},
    {"getTupleElement", getElement},
    {"swizzle", swizzle},
    {"swizzleSet", swizzleSet},
    {"updateElement", updateElement},
    {"GetArrayLength", arrayLength},
    {"makeOptionalValue", makeOptional},
    {"makeOptionalNone", makeDefault},
    {"getOptionalValue", partOfSum<0>},
    {"optionalHasValue", partOfSum<1>},
    {"makeResultValue", makeResult<false>},
    {"makeResultError", makeResult<true>},
    {"isResultError", partOfSum<0>},
    {"getResultValue", partOfSum<1>},
    {"getResultError", partOfSum<2>},
    {"makeConditionalValue", makeConditional},
    {"getConditionalValue", partOfSum<0>},
    {"defaultConstruct", makeDefault},
    {"Poison", makeUndefined},
    {"LoadFromUninitializedMemory", makeUndefined},
});

} // namespace

std::span<const Rule> compositeRules() {
  return kCompositeRules;
}

} // namespace passproof::ir::slang::in
