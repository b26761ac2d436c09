#include "passproof/ir/constants.h"

#include "passproof/ir/generics.h"
#include "passproof/ir/scalar.h"
#include "passproof/ir/types.h"

namespace passproof::ir {

Inst* literal(Inst* type, std::uint64_t bits) {
  type = resolve(type);
  if (type->is(Op::VectorType)) {
    return compositeConst(type, std::vector<Inst*>(laneCount(type), literal(scalarOf(type), bits)));
  }
  PASSPROOF_ASSERT(isScalar(type));
  return type->module().intern(Op::Const, {}, type, bits & lowMask(bitWidth(type)));
}

Inst* u32Const(Module& module, std::uint32_t value) {
  return literal(u32Type(module), value);
}

Inst* boolConst(Module& module, bool value) {
  return literal(boolType(module), value ? 1 : 0);
}

Inst* floatConst(Inst* type, double value) {
  return literal(type, floatToBits(value, bitWidth(type)));
}

Inst* compositeConst(Inst* type, InstSpan members) {
  return type->module().intern(Op::Composite, members, type);
}

Inst* zeroConst(Inst* type) {
  return type->module().intern(Op::Zero, {}, type);
}

Inst* undefConst(Inst* type) {
  return type->module().intern(Op::Undef, {}, type);
}

std::optional<std::uint64_t> literalBits(const Inst& value) {
  if (value.is(Op::Const)) return value.bits();
  if (value.is(Op::Zero) && isScalar(value.type())) return 0;
  return std::nullopt;
}

std::uint64_t knownBits(const Inst& value) {
  const std::optional<std::uint64_t> bits = literalBits(value);
  PASSPROOF_ASSERT(bits.has_value());
  return *bits;
}

} // namespace passproof::ir
