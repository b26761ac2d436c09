// Variables, pointers and buffers.

#include <algorithm>
#include <array>

#include "passproof/ir/constants.h"
#include "passproof/ir/slang/in/body.h"
#include "passproof/ir/slang/in/images.h"
#include "passproof/ir/slang/in/layout.h"
#include "passproof/ir/spirv/in/promises.h"
#include "passproof/ir/types.h"

namespace passproof::ir::slang::in {
namespace {

/// A buffer serves as a pointer to its contents.
Value pointerAt(const Operation& operation, std::size_t operand) {
  const Value value = operation[operand];
  return operation.pointer(value);
}

/// For a load, a store or a copy, which may promise more alignment than its type has.
Value accessedPointer(const Operation& operation, std::size_t operand = 0) {
  const Value pointer = pointerAt(operation, operand);
  for (std::size_t index = 1; index < operation.size() && isByAddress(pointer); ++index) {
    if (!operation.node[index].is("Aligned")) continue;
    const Term* bytes =
        operation.context().evaluator.evaluate(operation.node[index][0], operation.scope);
    spirv::promiseAlignment(operation.values.builder(), pointer.inst, bytes->bits);
  }
  return pointer;
}

Value makeVariable(const Operation& operation) {
  const Type& type = operation.type();
  const bool isAddress = type.shape == Type::Shape::Address;
  return operation.values.variable(isAddress ? operation.context().types.of((*type.term)[0])
                                             : pointeeOf({&type}));
}

Value loadPointee(const Operation& operation) {
  if (isTexel(operation.node[0])) return loadTexel(operation);
  return operation.values.load(accessedPointer(operation));
}

Value storePointee(const Operation& operation) {
  if (isTexel(operation.node[0])) return storeTexel(operation);
  const Value pointer = accessedPointer(operation);
  operation.values.store(pointer, operation[1]);
  return operation.values.nothing();
}

/// Between a storage type and its logical twin, as pointers or as a value.
Value copyLogical(const Operation& operation) {
  Values& values = operation.values;
  if (operation.size() == 1) return values.convert(operation[0], operation.type());
  const Value destination = accessedPointer(operation);
  values.store(destination, values.load(accessedPointer(operation, 1)));
  return values.nothing();
}

Value swizzledStore(const Operation& operation) {
  if (isTexel(operation.node[0])) return storeTexel(operation);
  Values& values = operation.values;
  const Value pointer = pointerAt(operation, 0);
  const Value source = operation[1];
  for (std::uint32_t lane = 0; lane + 2 < operation.size(); ++lane) {
    const Value place = values.addressOf(pointer, operation.index(lane + 2));
    values.store(place, operation.size() == 3 ? source : values.member(source, lane));
  }
  return values.nothing();
}

/// Its indices are pairs of a row and a column.
Value matrixSwizzleStore(const Operation& operation) {
  Values& values = operation.values;
  const Value pointer = pointerAt(operation, 0);
  const std::vector<Value> lanes = values.members(operation[1]);
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
    const Value row = values.addressOf(pointer, operation.index((2 * lane) + 2));
    values.store(values.addressOf(row, operation.index((2 * lane) + 3)), lanes[lane]);
  }
  return values.nothing();
}

Value fieldAddress(const Operation& operation) {
  const Value pointer = pointerAt(operation, 0);
  // `cleanUpVoidType` removes such a field, and leaves its unused address.
  const Node& declared = operation.node.type();
  if (declared.is("Ptr") && declared[0].is("Void")) return makeVariable(operation);
  const Value field = operation.values.addressOf(pointer, operation.field(1, pointeeOf(pointer)));
  return hasDerivative(operation.term(1)) ? field : operation.detached(field);
}

Value elementAddress(const Operation& operation) {
  const Value pointer = pointerAt(operation, 0);
  return operation.values.addressOf(pointer, operation[1]);
}

Value loadElement(const Operation& operation) {
  return operation.values.load(elementAddress(operation));
}

Value storeElement(const Operation& operation) {
  const Value pointer = elementAddress(operation);
  operation.values.store(pointer, operation[2]);
  return operation.values.nothing();
}

/// A call copies an argument of another type in and out anyway.
Value sameOperand(const Operation& operation) {
  return operation[0];
}

Value offsetPointer(const Operation& operation) {
  const Value pointer = pointerAt(operation, 0);
  return operation.values.advance(pointer, operation[1]);
}

/// Between an address and a number, or another address.
Value castAddress(const Operation& operation) {
  const Value value = operation[0];
  const Type& wide = operation.context().types.named("UInt64");
  if (value.type->shape == Type::Shape::Pointer && !isByAddress(value)) {
    throw Unsupported("the address of a variable or a buffer");
  }
  return operation.values.cast(isByAddress(value) ? Value{&wide, value.inst} : value,
                               operation.type());
}

/// Of a byte-address buffer, whose elements are words.
Value asStructuredBuffer(const Operation& operation) {
  if (!(*operation.type().term)[0]->is("UInt"))
    throw Unsupported("bytes that are seen as another type than words");
  return operation[0];
}

Value markNonUniform(const Operation& operation) {
  Value value = operation[0];
  value.handles =
      operation.context().handles.nonUniform(value.type->holdsHandles ? value.handles : nullptr);
  return value;
}

/// The count of elements, and their stride.
Value dimensions(const Operation& operation) {
  Values& values = operation.values;
  const Value pointer = pointerAt(operation, 0);
  if (pointeeOf(pointer).shape != Type::Shape::Unsized || isByAddress(pointer)) {
    throw Unsupported("what is no lone buffer");
  }
  const Type& word = *values.word(0).type;
  const Value count{&word, values.builder().emit(Op::Length, word.ir, {pointer.inst})};
  const Value stride{&word, ir::pointeeOf(pointer.inst->type())->operand(1)};
  return values.assemble(operation.type(), {count, stride});
}

bool isMadeOfWords(const Type& type) {
  if (type.shape == Type::Shape::Scalar) return bitWidth(type.ir) == 32;
  if (type.shape == Type::Shape::Vector || type.shape == Type::Shape::Array)
    return isMadeOfWords(*type.element);
  return type.term->defines("struct") &&
         std::ranges::all_of(type.members, [](const Type* one) { return isMadeOfWords(*one); });
}

/// The words of a byte-address buffer that hold a `type` at the offset in operand 1.
std::vector<Value> wordsAddressed(const Operation& operation, const Type& type) {
  Values& values = operation.values;
  const Extent extent = extentOf(type, Packing::Natural);
  // Anything else is accessed in narrower parts, or has padding that must not be written.
  if (!isMadeOfWords(type)) throw Unsupported(type.term->describe() + " in a byte-address buffer");
  const Value buffer = pointerAt(operation, 0);
  const Value offset = values.cast(operation[1], *values.word(0).type);
  Inst* first = values.builder().compute(Op::LShr, {offset.inst, values.word(2).inst});
  operation.context().budget.spend(extent.size);
  std::vector<Value> pointers;
  for (std::uint32_t word = 0; word < extent.size / 4; ++word) {
    Inst* index = values.builder().compute(Op::Add, {first, values.word(word).inst});
    pointers.push_back(values.addressOf(buffer, {offset.type, index}));
  }
  return pointers;
}

Value loadBytes(const Operation& operation) {
  Values& values = operation.values;
  std::vector<Value> words = wordsAddressed(operation, operation.type());
  for (Value& word : words) word = values.load(word);
  const Value packed = values.assemble(operation.context().types.words(4 * words.size()), words);
  return values.reinterpret(packed, operation.type());
}

Value storeBytes(const Operation& operation) {
  Values& values = operation.values;
  const Value stored = operation[operation.size() - 1];
  const std::vector<Value> pointers = wordsAddressed(operation, *stored.type);
  const std::vector<Value> words = values.members(
      values.reinterpret(stored, operation.context().types.words(4 * pointers.size())));
  for (std::size_t index = 0; index < words.size(); ++index) {
    values.store(pointers[index], words[index]);
  }
  return values.nothing();
}

constexpr auto kMemoryRules = std::to_array<Rule>({
    {"var", makeVariable},
    {"load", loadPointee},
    {"store", storePointee},
    {"CUDA_LDG", loadPointee},
    {"copyLogical", copyLogical},
    {"swizzledStore", swizzledStore},
    {"matrixSwizzleStore", matrixSwizzleStore},
    {"get_field_addr", fieldAddress},
    {"getElementPtr", elementAddress},
    {"getOffsetPtr", offsetPointer},
    {"CastPtrToInt", castAddress},
    {"CastIntToPtr", castAddress},
    {"CastPtrToBool", castAddress},
    {"PtrCast", castAddress},
    {"CastDescriptorHandleToUInt2", castAddress},
    {"CastUInt2ToDescriptorHandle", castAddress},
    {"nonUniformResourceIndex", markNonUniform},
    {"getEquivalentStructuredBuffer", asStructuredBuffer},
    {"assumeAddress", sameOperand},
    {"inOutImplicitCast", sameOperand},
    {"outImplicitCast", sameOperand},
    {"rwstructuredBufferGetElementPtr", elementAddress},
    {"structuredBufferLoad", loadElement},
    {"rwstructuredBufferLoad", loadElement},
    {"rwstructuredBufferStore", storeElement},
    {"StructuredBufferGetDimensions", dimensions},
    {"byteAddressBufferLoad", loadBytes},
    {"byteAddressBufferStore", storeBytes},
});

} // namespace

std::span<const Rule> memoryRules() {
  return kMemoryRules;
}

} // namespace passproof::ir::slang::in
