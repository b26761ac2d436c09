// Memory that is reached by address, in the SPIR-V importer's terms: each scalar is one `peek` or
// `poke`.

#include "passproof/ir/constants.h"
#include "passproof/ir/outside/emit.h"
#include "passproof/ir/slang/in/values.h"
#include "passproof/ir/spirv/in/promises.h"
#include "passproof/ir/types.h"

namespace passproof::ir::slang::in {
namespace {

/// What a pointer knows of its memory. It is kept as the pointer's handles.
struct Placing {
  Packing packing = Packing::Natural;
  bool isCoherent = false;
  /// For a row of a column-major matrix, whose lanes lie apart; otherwise 0.
  std::uint32_t laneStride = 0;

  static Placing of(const Value& pointer) {
    const std::uint64_t bits = pointer.handles != nullptr ? pointer.handles->bits : 0;
    return {static_cast<Packing>(bits & 3U), (bits & 4U) != 0,
            static_cast<std::uint32_t>(bits >> 3U)};
  }

  const Term* term(Terms& terms) const {
    return terms.integer(terms.builtin("UInt64"), static_cast<std::uint64_t>(packing) |
                                                      (isCoherent ? 4U : 0U) |
                                                      std::uint64_t{laneStride} << 3U);
  }

  [[nodiscard]] outside::Addressed describe(outside::ByAddress access) const {
    return {access, isCoherent ? outside::Sharing::Device : outside::Sharing::Private};
  }
};

Inst* stepped(Builder& builder, Inst* address, Inst* count, std::uint64_t stride) {
  Inst* wide = address->type();
  if (literalBits(*count) == 0) return address;
  Inst* distance =
      builder.compute(Op::Mul, {builder.emit(Op::SConvert, wide, {count}), literal(wide, stride)});
  return builder.compute(Op::Add, {address, distance});
}

/// A bool takes a word.
Inst* storedTypeOf(const Type& scalar) {
  return isBoolLike(scalar.ir) ? u32Type(scalar.ir->module()) : scalar.ir;
}

/// Calls `visit` with a pointer to each scalar.
void forEachScalar(Values& values, const Value& pointer,
                   const std::function<void(const Value&)>& visit) {
  const Type& type = pointeeOf(pointer);
  const Budget::Step step(values.context().budget);
  if (type.ir == nullptr || type.holdsHandles || type.isTagged() ||
      type.term->defines("interface")) {
    throw Unsupported(type.term->describe() + " behind a pointer");
  }
  if (isScalar(type.ir) && !type.isList()) return visit(pointer);
  for (std::uint32_t index = 0; index < type.count; ++index) {
    forEachScalar(values, values.addressOf(pointer, index), visit);
  }
}

Value gather(Values& values, const Type& type, std::span<const Value>& scalars) {
  if (isScalar(type.ir) && !type.isList())
    return std::exchange(scalars, scalars.subspan(1)).front();
  std::vector<Value> members;
  members.reserve(type.count);
  for (std::uint32_t index = 0; index < type.count; ++index) {
    members.push_back(gather(values, type.member(index), scalars));
  }
  return values.assemble(type, members);
}

void scatter(Values& values, const Value& value, std::vector<Value>& scalars) {
  if (isScalar(value.type->ir) && !value.type->isList()) return scalars.push_back(value);
  for (const Value& member : values.members(value)) scatter(values, member, scalars);
}

void promiseAligned(Values& values, const Value& pointer) {
  const Placing placing = Placing::of(pointer);
  const Type& type = pointeeOf(pointer);
  const Type& aligned = placing.laneStride != 0 ? *type.element : type;
  spirv::promiseAlignment(
      values.builder(), pointer.inst,
      extentOf(aligned, {placing.packing, values.context().options.rowMajor}).alignment);
}

} // namespace

bool isByAddress(const Value& pointer) {
  return pointer.type->shape == Type::Shape::Pointer && pointer.inst->type()->is(Op::IntType);
}

Value Values::pointerAt(Inst* address, const Type& pointee, Packing packing, bool isCoherent) {
  return {&context_.types.pointerTo(pointee), address,
          Placing{packing, isCoherent}.term(context_.terms)};
}

Value Values::follow(const Value& address) {
  const Term& type = *address.type->term;
  return pointerAt(address.inst, context_.types.of(type[0]),
                   packingNamed(type[1]).value_or(Packing::Natural), false);
}

Value Values::advance(const Value& pointer, const Value& count) {
  if (!isByAddress(pointer)) throw Unsupported("an offset from a pointer that is no address");
  const LayoutRules rules(Placing::of(pointer).packing, context_.options.rowMajor);
  return {pointer.type,
          stepped(builder_, pointer.inst, indexFrom(count), strideOf(pointeeOf(pointer), rules)),
          pointer.handles};
}

Value Values::stepByAddress(const Value& pointer, const Value& index) {
  const Type& type = pointeeOf(pointer);
  Placing placing = Placing::of(pointer);
  const LayoutRules rules(placing.packing, context_.options.rowMajor);
  const std::uint32_t laneStride = std::exchange(placing.laneStride, 0);
  if (type.shape == Type::Shape::Record) {
    const std::uint64_t position = knownBits(*index.inst);
    return {&context_.types.pointerTo(type.member(position)),
            stepped(builder_, pointer.inst,
                    literal(pointer.inst->type(), extentOf(type, rules).offsets[position]), 1),
            placing.term(context_.terms)};
  }
  std::uint64_t stride = type.shape == Type::Shape::Unsized ? strideOf(*type.element, rules)
                                                            : extentOf(type, rules).stride;
  if (laneStride != 0) stride = laneStride;
  if (type.shape == Type::Shape::Matrix && !isRowMajor(type, rules)) {
    placing.laneStride = static_cast<std::uint32_t>(stride);
    stride = extentOf(*type.element, rules).stride;
  }
  Inst* position = indexFrom(index);
  if (type.isList() && literalBits(*position).value_or(type.count) >= type.count) {
    outside::emitPromise(
        builder_, outside::Promise::InRange,
        {builder_.compute(Op::ULt, {position, literal(position->type(), type.count)})});
  }
  return {&context_.types.pointerTo(*type.element),
          stepped(builder_, pointer.inst, position, stride), placing.term(context_.terms)};
}

Value Values::loadByAddress(const Value& pointer) {
  promiseAligned(*this, pointer);
  std::vector<Value> scalars;
  forEachScalar(*this, pointer, [&](const Value& place) {
    const Type& type = pointeeOf(place);
    Inst* read = outside::emit(builder_, Op::Observe, storedTypeOf(type),
                               Placing::of(place).describe(outside::ByAddress::Peek), {place.inst});
    scalars.push_back({&type, castLanes(read, type.ir)});
  });
  std::span<const Value> rest = scalars;
  return gather(*this, pointeeOf(pointer), rest);
}

void Values::storeByAddress(const Value& pointer, const Value& value) {
  promiseAligned(*this, pointer);
  std::vector<Value> scalars;
  scatter(*this, value, scalars);
  std::size_t next = 0;
  forEachScalar(*this, pointer, [&](const Value& place) {
    Inst* stored = castLanes(scalars[next++].inst, storedTypeOf(pointeeOf(place)));
    outside::emit(builder_, Op::Effect, nullptr,
                  Placing::of(place).describe(outside::ByAddress::Poke), {place.inst, stored});
  });
}

} // namespace passproof::ir::slang::in
