// Atomics, under the names that the SPIR-V importer gives to what Slang emits for them.

#include <array>
#include <string>

#include "passproof/ir/constants.h"
#include "passproof/ir/slang/in/body.h"
#include "passproof/ir/spirv/in/outside.h"
#include "passproof/ir/types.h"

namespace passproof::ir::slang::in {
namespace {

/// Its operands are a pointer, the values, and one memory order, or two for a comparison.
template <spv::Op kUnsigned, spv::Op kSigned = kUnsigned, spv::Op kFloat = kUnsigned>
Value atomic(const Operation& operation) {
  Values& values = operation.values;
  const Value pointer = operation[0];
  const Type& type = pointeeOf(pointer);
  constexpr bool kCompares = kUnsigned == spv::Op::OpAtomicCompareExchange;
  const std::size_t firstOrder = operation.size() - (kCompares ? 2 : 1);
  if (type.shape != Type::Shape::Scalar || firstOrder > 3) throw Unsupported("this atomic type");
  std::vector<Inst*> operands{pointer.inst};
  for (std::size_t index = 1; index < operation.size(); ++index) {
    if (index >= firstOrder) {
      if (operation.index(index) != 0) throw Unsupported("a memory order other than relaxed");
    } else { // SPIR-V has the new value before the one to compare with.
      operands.insert(operands.begin() + 1, values.convert(operation[index], type).inst);
    }
  }
  if (kUnsigned == spv::Op::OpAtomicIIncrement || kUnsigned == spv::Op::OpAtomicIDecrement) {
    operands.push_back(literal(type.ir, 1));
  }
  const spv::Op opcode = isFloatLike(type.ir) ? kFloat : isSigned(type.ir) ? kSigned : kUnsigned;
  if (opcode == spv::Op::OpNop) throw Unsupported("this atomic type");
  const std::string name =
      spirv::atomicName(opcode, static_cast<std::uint64_t>(spv::Scope::Device), 0, 0);
  return {&type, spirv::emitNamed(values.builder(), Op::Atomic, type.ir, name, operands)};
}

constexpr auto kAtomicRules = [] {
  using enum spv::Op;
  return std::to_array<Rule>({
      {"atomicLoad", atomic<OpAtomicLoad>},
      {"atomicStore", atomic<OpAtomicStore>},
      {"atomicExchange", atomic<OpAtomicExchange>},
      {"atomicCompareExchange", atomic<OpAtomicCompareExchange>},
      {"atomicInc", atomic<OpAtomicIIncrement>},
      {"atomicDec", atomic<OpAtomicIDecrement>},
      {"atomicAdd", atomic<OpAtomicIAdd, OpAtomicIAdd, OpAtomicFAddEXT>},
      {"atomicSub", atomic<OpAtomicISub, OpAtomicISub, OpNop>},
      {"atomicMin", atomic<OpAtomicUMin, OpAtomicSMin, OpAtomicFMinEXT>},
      {"atomicMax", atomic<OpAtomicUMax, OpAtomicSMax, OpAtomicFMaxEXT>},
      {"atomicAnd", atomic<OpAtomicAnd>},
      {"atomicOr", atomic<OpAtomicOr>},
      {"atomicXor", atomic<OpAtomicXor>},
  });
}();

} // namespace

std::span<const Rule> atomicRules() {
  return kAtomicRules;
}

} // namespace passproof::ir::slang::in
