#include "passproof/ir/spirv/in/descriptors.h"

#include <algorithm>

#include "passproof/ir/constants.h"
#include "passproof/ir/spirv/in/promises.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {
namespace {

constexpr std::uint32_t kNoDescriptor = UINT32_MAX;

constexpr std::uint64_t kMostCopiedDescriptors = 1024;

/// Constants stay constants, since nearly all descriptors are, and those need no check.
Inst* wordOfDescriptor(Builder& builder, Inst* descriptor, std::uint32_t index) {
  if (descriptor->is(Op::Composite) || descriptor->is(Op::Construct)) {
    return descriptor->operand(index);
  }
  return builder.extract(descriptor, {u32Const(builder.module(), index)});
}

Inst* descriptorOfWords(Builder& builder, InstSpan words) {
  Inst* type = vectorType(u32Type(builder.module()), static_cast<unsigned>(words.size()));
  const bool isKnown = std::ranges::all_of(words, [](Inst* word) { return word->is(Op::Const); });
  return isKnown ? compositeConst(type, words) : builder.construct(type, words);
}

bool isArrayOfDescriptors(const Instruction& type) {
  return type.is(spv::Op::OpTypeArray) || type.is(spv::Op::OpTypeRuntimeArray);
}

/// How many descriptors a value of this type spans.
std::uint64_t descriptorsIn(Definitions& definitions, const Instruction& source, Id typeId) {
  // Importing the type first refuses one that contains itself.
  Inst* type = definitions.type(typeId);
  std::uint64_t total = 1;
  for (; type->is(Op::ArrayType); type = elementOf(type)) {
    const std::optional<std::uint64_t> count = memberCount(type);
    if (!count || *count * total > kMostDescriptors) {
      refuse(source, "an inner array of descriptors that is large, or of no fixed size");
    }
    total *= *count;
  }
  if (!type->is(Op::VectorType)) refuse(source, "a struct of descriptors");
  return total;
}

/// The place `index * stride` after `first`, if the index is below `count`.
Inst* placeAfter(Builder& builder, Inst* first, Inst* index, Inst* count, std::uint64_t stride) {
  Module& module = builder.module();
  const auto start = literalBits(*first);
  const auto known = literalBits(*index);
  if (start && start != kNoDescriptor && known && *known < literalBits(*count).value_or(0)) {
    return u32Const(module, static_cast<std::uint32_t>(*start + *known * stride));
  }
  Inst* word = u32Type(module);
  Inst* wide = intType(module, std::max(bitWidth(index->type()), 32U), false);
  const auto converted = [&](Op op, Inst* type, Inst* value) {
    return value->type() == type ? value : builder.emit(op, type, {value});
  };
  Inst* none = u32Const(module, kNoDescriptor);
  Inst* position = converted(Op::SConvert, wide, index);
  Inst* fits = builder.compute(Op::ULt, {position, converted(Op::UConvert, wide, count)});
  fits = builder.compute(Op::And, {fits, builder.compute(Op::Ne, {first, none})});
  Inst* distance =
      builder.compute(Op::Mul, {converted(Op::UConvert, word, position), literal(word, stride)});
  return builder.select(fits, builder.compute(Op::Add, {first, distance}), none);
}

Inst* descriptorsFrom(Builder& builder, Inst* type, Inst* first, std::uint32_t& taken) {
  if (type->is(Op::ArrayType)) {
    std::vector<Inst*> elements(*memberCount(type));
    for (Inst*& element : elements)
      element = descriptorsFrom(builder, elementOf(type), first, taken);
    return builder.construct(type, elements);
  }
  Inst* descriptor = first;
  if (const std::uint32_t position = taken++; position != 0) {
    Module& module = builder.module();
    Inst* binding = wordOfDescriptor(builder, first, 0);
    Inst* place = placeAfter(builder, wordOfDescriptor(builder, first, 1),
                             u32Const(module, position), u32Const(module, taken), 1);
    descriptor = descriptorOfWords(builder, {binding, place});
  }
  return type == first->type() ? descriptor : combineDescriptors(builder, descriptor, descriptor);
}

} // namespace

Inst* descriptorType(Module& module) {
  return vectorType(u32Type(module), 2);
}

Inst* sampledImageType(Module& module) {
  return vectorType(u32Type(module), 4);
}

Inst* descriptorAt(Module& module, std::uint32_t set, std::uint32_t binding) {
  return compositeConst(descriptorType(module),
                        {u32Const(module, set << 16U | binding), u32Const(module, 0)});
}

Inst* buffersAt(Module& module, std::uint32_t set, std::uint32_t binding) {
  if (set >= 32 || binding >= 1024) {
    throw Unsupported("an array of buffers at binding " + std::to_string(set) + "." +
                      std::to_string(binding));
  }
  const std::uint64_t name = 1U << 15U | set << 10U | binding;
  return literal(intType(module, 64, false), name << 48U);
}

bool pointsToDescriptors(Locals& locals, Id id) {
  if (locals.value(id)->type() != descriptorType(locals.module())) return false;
  const Instruction& type = locals.typeOf(id);
  return type.is(spv::Op::OpTypePointer) &&
         static_cast<spv::StorageClass>(type[0]) == spv::StorageClass::UniformConstant;
}

Inst* indexDescriptors(Locals& locals, const Instruction& source) {
  Definitions& definitions = locals.definitions();
  Builder& builder = locals.builder();
  Inst* base = locals.value(source[0]);
  Inst* binding = wordOfDescriptor(builder, base, 0);
  Inst* place = wordOfDescriptor(builder, base, 1);
  const Instruction* type = &locals.index().definition(locals.typeOf(source[0])[1]);
  for (const Id id : source.from(1)) {
    Inst* index = locals.value(id);
    if (!isArrayOfDescriptors(*type)) refuse(source, "a struct of descriptors");
    if (!index->type()->is(Op::IntType)) refuse(source, "an index that does not fit");
    const std::uint64_t stride = descriptorsIn(definitions, source, (*type)[0]);
    Inst* count = type->is(spv::Op::OpTypeArray)
                      ? definitions.type(type->result())->operand(1)
                      : literal(u32Type(locals.module()), kMostDescriptors / stride);
    place = placeAfter(builder, place, index, count, stride);
    type = &locals.index().definition((*type)[0]);
  }
  return descriptorOfWords(builder, {binding, place});
}

Inst* loadDescriptors(Locals& locals, const Instruction& source, Id pointer) {
  const Id type = locals.typeOf(pointer)[1];
  if (descriptorsIn(locals.definitions(), source, type) > kMostCopiedDescriptors) {
    refuse(source, "a copy of a large array of descriptors");
  }
  std::uint32_t taken = 0;
  return descriptorsFrom(locals.builder(), locals.definitions().type(type), locals.value(pointer),
                         taken);
}

Inst* combineDescriptors(Builder& builder, Inst* image, Inst* sampler) {
  return descriptorOfWords(
      builder, {wordOfDescriptor(builder, image, 0), wordOfDescriptor(builder, image, 1),
                wordOfDescriptor(builder, sampler, 0), wordOfDescriptor(builder, sampler, 1)});
}

Inst* descriptorIn(Builder& builder, Inst* sampledImage, std::uint32_t half) {
  return descriptorOfWords(builder, {wordOfDescriptor(builder, sampledImage, 2 * half),
                                     wordOfDescriptor(builder, sampledImage, 2 * half + 1)});
}

Inst* usable(Builder& builder, Inst* descriptor, bool isNonUniform) {
  Module& module = builder.module();
  Inst* place = wordOfDescriptor(builder, descriptor, 1);
  promiseDescriptor(builder, wordOfDescriptor(builder, descriptor, 0), place, isNonUniform);
  if (place->is(Op::Const) && place->bits() != kNoDescriptor) return descriptor;
  Inst* zero = u32Const(module, 0);
  Inst* isMissing = builder.compute(Op::Eq, {place, u32Const(module, kNoDescriptor)});
  Inst* index = builder.select(isMissing, u32Const(module, 1), zero);
  builder.extract(compositeConst(arrayType(zero->type(), 1), {zero}), {index})
      ->setName("descriptor");
  return descriptor;
}

} // namespace passproof::ir::spirv
