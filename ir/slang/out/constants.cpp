#include "passproof/ir/constants.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "passproof/ir/generics.h"
#include "passproof/ir/scalar.h"
#include "passproof/ir/slang/out/forms.h"
#include "passproof/ir/slang/out/speller.h"
#include "passproof/ir/types.h"

namespace passproof::ir::slang::out {
namespace {

std::string digitsOf(std::uint64_t magnitude) {
  return magnitude < 1000 ? fmt::format("{}", magnitude) : fmt::format("{:#x}", magnitude);
}

Expression integerLiteral(const std::string& typeName, unsigned width, bool hasSign,
                          std::uint64_t bits) {
  const bool isNegative = hasSign && (bits & signBit(width)) != 0;
  const std::uint64_t magnitude = isNegative ? (~bits + 1) & lowMask(width) : bits;
  // The least value has no positive twin to negate.
  if (isNegative && magnitude == bits && width >= 32) {
    return {.text = fmt::format("{}({:#x}{})", typeName, bits, width == 64 ? "ull" : "u")};
  }
  const std::string number = (isNegative ? "-" : "") + digitsOf(magnitude);
  Expression literal{.implicit = magnitude < signBit(32) ? number : ""};
  if (width < 32) {
    literal.text = typeName + "(" + number + ")";
  } else {
    literal.text = number + (hasSign ? "" : "u") + (width == 64 ? "ll" : "");
    if (isNegative) literal.precedence = Precedence::Prefix;
  }
  return literal;
}

std::string enumeratorName(std::size_t index) {
  constexpr std::size_t kLetters = 8;
  return index < kLetters ? std::string(1, static_cast<char>('A' + index))
                          : fmt::format("Case{}", index);
}

} // namespace

Expression Speller::scalar(Inst* type, std::uint64_t bits) {
  const unsigned width = bitWidth(type);
  if (isBoolLike(type)) return {.text = bits != 0 ? "true" : "false"};
  if (isIntLike(type)) return integerLiteral(this->type(type), width, isSigned(type), bits);
  const double number = floatFromBits(bits, width);
  if (!std::isfinite(number) || bits == signBit(width)) {
    return applied("bit_cast<" + this->type(type) + ">",
                   {scalar(intType(type->module(), width, false), bits)});
  }
  std::string digits = fmt::format("{}", number);
  if (digits.find_first_of(".e") == std::string::npos) digits += ".0";
  return {.text = digits + (width == 32 ? "f" : (width == 16 ? "h" : "l")),
          .precedence = number < 0 ? Precedence::Prefix : Precedence::Atom};
}

Expression Speller::enumerator(Inst* type, std::uint64_t bits) {
  std::vector<std::uint64_t>& known = enumerators_[type->id()];
  const auto index = static_cast<std::size_t>(std::ranges::find(known, bits) - known.begin());
  if (index == known.size()) known.push_back(bits);
  return {.text = name(*type) + "." + enumeratorName(index)};
}

std::vector<std::string> Speller::enumerators(Inst* type) {
  std::vector<std::string> texts;
  for (const std::uint64_t bits : enumerators_[type->id()]) {
    texts.push_back(enumeratorName(texts.size()) + " = " +
                    scalar(fieldsOf(type).front().type, bits).inContext());
  }
  return texts;
}

Expression Speller::value(Inst* value) {
  if (value->is(Op::Zero) || value->is(Op::Undef)) return zero(value->type());
  if (value->is(Op::Const)) return scalar(resolve(value->type()), value->bits());
  if (value->is(Op::SpecConst) || value->is(Op::Param)) return {.text = name(*value)};
  if (value->is(Op::Lookup)) {
    Inst* owner = conformerOf(*value->operand(0));
    if (mentionsOpened(owner)) refuse("a constant of an existential's associated type");
    return {.text = type(owner) + "." + name(*value->operand(1))};
  }
  if (value->is(Op::Composite) && isEnum(value->type()) && literalBits(*value->operand(0))) {
    return enumerator(resolve(value->type()), knownBits(*value->operand(0)));
  }
  if (!value->is(Op::Composite) && !value->is(Op::Construct) && !isLanewise(value->op()) &&
      !value->is(Op::Bitcast) && !value->is(Op::Select)) {
    refuse(fmt::format("`{}` as a constant", info(value->op()).text), value);
  }
  std::vector<Expression> operands;
  for (Inst* operand : value->operands()) {
    operands.push_back(operand->is(Op::String) ? Expression{} : this->value(operand));
  }
  return value->is(Op::Composite) ? construction(value->type(), operands)
                                  : operation(*value, operands);
}

Expression Speller::zero(Inst* type) {
  type = resolve(type);
  if (isScalar(type)) return scalar(type, 0);
  if (isEnum(type)) return enumerator(type, 0);
  if (type->is(Op::AnyType)) return someExistential(type);
  if (type->is(Op::VectorType)) return applied(this->type(type), {zero(elementOf(type))});
  std::vector<Expression> members;
  if (Inst* element = elementOf(type); element != nullptr && !type->is(Op::UnsizedType)) {
    // An empty list clears an array of numbers, however long.
    if (type->is(Op::ArrayType) && bitWidth(element) != 0) return {.implicit = "{}"};
    constexpr std::uint64_t kLongestList = 256;
    const std::uint64_t count = memberCount(type).value_or(kLongestList + 1);
    if (count > kLongestList) refuse("a zero array of structs whose length is large or not known");
    members.assign(count, zero(element));
  } else if (isStruct(type)) {
    for (const Member& field : fieldsOf(type)) members.push_back(zero(field.type));
  } else {
    refuse("a zero of a type that is not known");
  }
  return construction(type, members);
}

Expression Speller::someExistential(Inst* type) {
  if (optionalContent(type) != nullptr || mayBeEmpty(type)) {
    return {.text = this->type(type) + "(none)", .implicit = "none", .wraps = true};
  }
  if (!beingZeroed_.insert(type->id()).second) refuse("an empty existential inside itself");
  for (const Inst* table : module_->root()->children()) {
    if (!table->is(Op::Table) || !sameType(table->type()->operand(0), type->operand(0))) continue;
    Inst* content = conformerOf(*table);
    Expression some = existential(type, content, zero(content));
    beingZeroed_.erase(type->id());
    return some;
  }
  refuse("an empty existential of an interface that no plain type implements");
}

Expression Speller::construction(Inst* type, std::vector<Expression> members) {
  type = resolve(type);
  // In a list, Slang would try to build an optional from several members, field by field.
  for (Expression& member : members) {
    if (member.wraps) member.implicit.clear();
  }
  if (type->is(Op::ArrayType)) return {.implicit = "{ " + convertedList(members) + " }"};
  if (!isStruct(type) || isEnum(type)) return applied(this->type(type), members);
  return {.text = this->type(type) + "(" + convertedList(members) + ")"};
}

Expression Speller::existential(Inst* type, Inst* contentType, const Expression& content) {
  type = resolve(type);
  Inst* optional = optionalContent(type);
  if (optional != nullptr && !sameType(optional, contentType)) {
    refuse("an optional that holds another type");
  }
  Expression inner = content;
  if (optional == nullptr && mayBeEmpty(type)) {
    inner = applied(reference(type->operand(0)), {content});
  }
  Expression result = applied(this->type(type), {inner});
  // An optional would be converted to another optional, not wrapped in it.
  const bool isAmbiguous = optionalContent(contentType) != nullptr || mayBeEmpty(contentType);
  if (isAmbiguous) refuse("an optional directly inside an existential or optional");
  result.implicit = inner.text;
  result.wraps = optional != nullptr || mayBeEmpty(type);
  return result;
}

} // namespace passproof::ir::slang::out
