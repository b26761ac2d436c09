// Memory that is reached by 64-bit address: through physical pointers, and in arrays of buffers
// that each have a length of their own. Each scalar is one `peek` or `poke`.

#include "passproof/ir/spirv/in/addresses.h"

#include "passproof/ir/constants.h"
#include "passproof/ir/outside/emit.h"
#include "passproof/ir/outside/operation.h"
#include "passproof/ir/spirv/in/memory_operands.h"
#include "passproof/ir/spirv/in/operation.h"
#include "passproof/ir/spirv/in/pointers.h"
#include "passproof/ir/spirv/in/promises.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {
namespace {

constexpr std::uint64_t kMostAddressedScalars = 4096;

class AddressedAccess {
public:
  AddressedAccess(Locals& locals, const Instruction& source)
      : locals_(locals), builder_(locals.builder()), index_(locals.index()), source_(source) {}

  Inst* chain(bool hasElement);
  Inst* load();
  void store();
  Inst* length();

private:
  /// A value in memory.
  struct Spot {
    Inst* address;
    const Instruction* type;
    MatrixPlacing matrix;
    AccessFlags flags = 0;
  };

  Spot pointee();
  Inst* advance(Inst* address, Inst* index, std::uint64_t stride);
  std::uint64_t strideOf(const Spot& spot);
  Inst* isWithin(const Instruction& type, Inst* index);
  Spot member(const Spot& spot, Inst* index);
  Spot member(const Spot& spot, std::uint32_t position) {
    return member(spot, u32Const(locals_.module(), position));
  }
  /// Empty for a scalar.
  std::vector<Spot> members(const Spot& spot);
  void readOperands(std::size_t position);
  outside::Addressed describe(outside::ByAddress access, const Spot& spot);
  Inst* read(const Spot& spot);
  void write(const Spot& spot, Inst* value);

  Locals& locals_;
  Builder& builder_;
  const Index& index_;
  const Instruction& source_;
  MemoryOperands operands_;
  std::uint64_t partsLeft_ = kMostAddressedScalars;
};

AddressedAccess::Spot AddressedAccess::pointee() {
  const Placing placing = locals_.placingOf(source_[0]);
  return {.address = locals_.value(source_[0]),
          .type = &index_.definition(locals_.typeOf(source_[0])[1]),
          .matrix = placing.matrix,
          .flags = placing.flags};
}

Inst* AddressedAccess::advance(Inst* address, Inst* index, std::uint64_t stride) {
  if (!index->type()->is(Op::IntType)) refuse(source_, "an index that does not fit");
  if (literalBits(*index) == 0) return address;
  Inst* wide = address->type();
  Inst* distance = builder_.compute(
      Op::Mul, {builder_.emit(Op::SConvert, wide, {index}), literal(wide, stride)});
  return builder_.compute(Op::Add, {address, distance});
}

std::uint64_t AddressedAccess::strideOf(const Spot& spot) {
  using enum spv::Op;
  const Instruction& type = *spot.type;
  if (type.is(OpTypeArray) || type.is(OpTypeRuntimeArray)) {
    if (const auto stride = index_.find(type.result(), spv::Decoration::ArrayStride))
      return *stride;
    if (locals_.definitions().listsUnsizedBuffers(type)) return outside::kAddressedBufferBytes;
    refuse(source_, "an array with no ArrayStride");
  }
  if (!type.is(OpTypeMatrix) && !type.is(OpTypeVector))
    refuse(source_, "an index that does not fit");
  if (type.is(OpTypeMatrix) && spot.matrix.stride == 0) refuse(source_, "no MatrixStride");
  const bool strides = type.is(OpTypeMatrix) != spot.matrix.isRowMajor;
  return strides ? spot.matrix.stride : bitWidth(locals_.definitions().type(type[0])) / 8;
}

AddressedAccess::Spot AddressedAccess::member(const Spot& spot, Inst* index) {
  using enum spv::Decoration;
  const Instruction& type = *spot.type;
  if (!type.is(spv::Op::OpTypeStruct)) {
    const std::uint64_t stride = strideOf(spot);
    return {advance(spot.address, index, stride), &index_.definition(type[0]), spot.matrix,
            spot.flags};
  }
  const std::uint64_t position = literalBits(*index).value_or(UINT64_MAX);
  if (position >= type.size()) refuse(source_, "an index out of range");
  const Target field(type.result(), static_cast<std::uint32_t>(position));
  index_.allowOnly(field, {Offset, MatrixStride, RowMajor, ColMajor, NonWritable, Aliased});
  const auto offset = index_.find(field, Offset);
  if (!offset) refuse(source_, "a member with no Offset");
  const std::uint32_t stride = index_.find(field, MatrixStride).value_or(0);
  return {.address = advance(spot.address, literal(spot.address->type(), *offset), 1),
          .type = &index_.definition(type[position]),
          .matrix = {.stride = stride, .isRowMajor = stride != 0 && index_.has(field, RowMajor)},
          .flags = static_cast<AccessFlags>(spot.flags | locals_.definitions().accessFlags(field))};
}

/// Null if it certainly is, or if nothing limits it.
Inst* AddressedAccess::isWithin(const Instruction& type, Inst* index) {
  using enum spv::Op;
  if (type.is(OpTypeStruct) || type.is(OpTypeRuntimeArray)) return nullptr;
  Inst* count = type.is(OpTypeArray) ? locals_.value(type[1]) : u32Const(locals_.module(), type[1]);
  if (literalBits(*index).value_or(UINT64_MAX) < literalBits(*count).value_or(0)) return nullptr;
  Inst* wide = intType(locals_.module(), 64, false);
  return builder_.compute(Op::ULt, {builder_.emit(Op::SConvert, wide, {index}),
                                    builder_.emit(Op::UConvert, wide, {count})});
}

Inst* AddressedAccess::chain(bool hasElement) {
  Spot spot = pointee();
  if (hasElement) {
    const auto stride =
        index_.find(locals_.typeOf(source_[0]).result(), spv::Decoration::ArrayStride);
    if (!stride) refuse(source_, "a pointer with no ArrayStride");
    spot.address = advance(spot.address, locals_.value(source_[1]), *stride);
  }
  Inst* isInRange = hasElement ? nullptr : locals_.placingOf(source_[0]).isInRange;
  for (const Id id : source_.from(hasElement ? 2 : 1)) {
    const Instruction& whole = *spot.type;
    spot = member(spot, locals_.value(id));
    if (Inst* fits = isWithin(whole, locals_.value(id)))
      isInRange = isInRange != nullptr ? builder_.compute(Op::And, {isInRange, fits}) : fits;
  }
  locals_.place(source_.result(), {spot.matrix, spot.flags, isInRange});
  return spot.address;
}

std::vector<AddressedAccess::Spot> AddressedAccess::members(const Spot& spot) {
  Inst* type = locals_.definitions().type(spot.type->result());
  if (isScalar(type)) return {};
  const std::uint64_t count = memberCount(type).value_or(0);
  if (count == 0 || count > partsLeft_) {
    refuse(source_, "an access by address to a value that is large, or of no fixed size");
  }
  partsLeft_ -= count;
  std::vector<Spot> spots;
  spots.reserve(count);
  for (std::uint32_t position = 0; position < count; ++position) {
    spots.push_back(member(spot, position));
  }
  return spots;
}

void AddressedAccess::readOperands(std::size_t position) {
  operands_ = memoryOperands(locals_, source_, position);
  if (operands_.flags != 0) refuse(source_, "a Volatile access by address");
  promiseAlignment(builder_, locals_.value(source_[0]), operands_.alignment);
}

/// Also adds what the access promises.
outside::Addressed AddressedAccess::describe(outside::ByAddress access, const Spot& spot) {
  using enum spv::Decoration;
  const bool isStore = access == outside::ByAddress::Poke;
  if ((spot.flags & ir::Volatile) != 0) refuse(source_, "a Volatile access by address");
  promiseAccess(builder_, spot.flags, !isStore, isStore);
  outside::Addressed named{access, operands_.sharing(index_, Space::Storage, spot.flags, isStore)};
  if (!index_.restricts()) return named;
  const Instruction* origin = locals_.chainOf(source_[0]).root;
  const bool isHeld = origin->is(spv::Op::OpLoad) && !isAddress(locals_, (*origin)[0]);
  if (isHeld) origin = locals_.chainOf((*origin)[0]).root;
  named.isRestricted = index_.has(origin->result(), isHeld ? RestrictPointer : Restrict) &&
                       !index_.has(origin->result(), Binding);
  if (named.isRestricted || index_.has(origin->result(), isHeld ? AliasedPointer : Aliased))
    named.origin = origin->result();
  return named;
}

Inst* AddressedAccess::read(const Spot& spot) {
  Inst* type = locals_.definitions().type(spot.type->result());
  std::vector<Inst*> parts;
  for (const Spot& part : members(spot)) parts.push_back(read(part));
  return parts.empty() ? outside::emit(builder_, Op::Observe, type,
                                       describe(outside::ByAddress::Peek, spot), {spot.address})
                       : builder_.construct(type, parts);
}

void AddressedAccess::write(const Spot& spot, Inst* value) {
  const std::vector<Spot> parts = members(spot);
  if (parts.empty())
    outside::emit(builder_, Op::Effect, nullptr, describe(outside::ByAddress::Poke, spot),
                  {spot.address, value});
  for (std::size_t position = 0; position < parts.size(); ++position) {
    write(parts[position], builder_.extract(value, {stepInto(source_, value->type(), position)}));
  }
}

Inst* AddressedAccess::load() {
  readOperands(1);
  return read(pointee());
}

void AddressedAccess::store() {
  readOperands(2);
  write(pointee(), locals_.value(source_[1]));
}

Inst* AddressedAccess::length() {
  const Spot array = member(pointee(), source_[1]);
  Inst* stride = literal(array.address->type(), strideOf(array));
  return outside::emit(builder_, Op::Opaque, locals_.definitions().type(source_.type()),
                       outside::Addressed{outside::ByAddress::Length}, {array.address, stride});
}

} // namespace

bool isAddress(Locals& locals, Id id) {
  return locals.value(id)->type() == intType(locals.module(), 64, false) &&
         locals.typeOf(id).is(spv::Op::OpTypePointer);
}

bool translateAddressed(Locals& locals, const Instruction& source) {
  using enum spv::Op;
  const bool isChain = source.is(OpAccessChain) || source.is(OpInBoundsAccessChain);
  const bool hasElement = source.is(OpPtrAccessChain) || source.is(OpInBoundsPtrAccessChain);
  if (source.is(OpConvertUToPtr) || source.is(OpConvertPtrToU)) {
    locals.bindMove(source,
                    locals.builder().emit(Op::UConvert, locals.definitions().type(source.type()),
                                          {locals.value(source[0])}));
    return true;
  }
  const bool accesses = source.is(OpLoad) || source.is(OpStore) || source.is(OpArrayLength);
  if ((!isChain && !hasElement && !accesses) || !isAddress(locals, source[0])) return false;
  AddressedAccess access(locals, source);
  if (source.is(OpStore)) {
    access.store();
  } else if (accesses) {
    locals.bindMove(source, source.is(OpLoad) ? access.load() : access.length());
  } else {
    locals.bindMove(source, access.chain(hasElement));
  }
  return true;
}

} // namespace passproof::ir::spirv
