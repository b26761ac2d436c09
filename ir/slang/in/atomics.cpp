// Atomics, as the instructions that Slang emits for them.

#include <array>

#include "passproof/ir/slang/in/images.h"
#include "passproof/ir/types.h"

namespace passproof::ir::slang::in {
namespace {

/// Which instruction it is, by the type that it acts on.
struct AtomicForms {
  spv::Op onUnsigned;
  spv::Op onSigned = onUnsigned;
  spv::Op onFloat = onUnsigned;
};

/// Its operands are a pointer, the values, and one memory order, or two for a comparison.
Value importAtomic(const Operation& operation, const AtomicForms& forms) {
  Excerpt excerpt(operation.body.program(), operation.values);
  const bool isOnImage = isTexel(operation.node[0]);
  const Value pointer = isOnImage ? Value() : operation.pointer(operation[0]);
  const Type& type =
      isOnImage ? texelOf(operation.context(),
                          operation.context().typeOf(operation.node[0][0], operation.scope))
                : pointeeOf(pointer);
  const std::size_t firstOrder =
      operation.size() - (forms.onUnsigned == spv::Op::OpAtomicCompareExchange ? 2 : 1);
  if (type.shape != Type::Shape::Scalar || firstOrder > 3) throw Unsupported("this atomic type");
  Excerpt::Words operands{isOnImage ? texelPointer(operation, excerpt) : excerpt.idOf(pointer),
                          excerpt.number(static_cast<std::uint32_t>(spv::Scope::Device))};
  for (std::size_t index = firstOrder; index < operation.size(); ++index) {
    if (operation.index(index) != 0) throw Unsupported("a memory order other than relaxed");
    operands.push_back(excerpt.number(0));
  }
  // SPIR-V has the new value before the one to compare with.
  for (std::size_t index = firstOrder; index-- > 1;) {
    operands.push_back(excerpt.idOf(operation.values.convert(operation[index], type)));
  }
  const spv::Op opcode = isFloatLike(type.ir) ? forms.onFloat
                         : isSigned(type.ir)  ? forms.onSigned
                                              : forms.onUnsigned;
  if (opcode == spv::Op::OpNop) throw Unsupported("this atomic type");
  if (opcode != spv::Op::OpAtomicStore)
    return excerpt.finish(excerpt.compute(opcode, excerpt.typeOf(type), operands), type);
  excerpt.add(opcode, operands);
  return excerpt.finish(0, type);
}

template <AtomicForms kForms> Value atomic(const Operation& operation) {
  return importAtomic(operation, kForms);
}

constexpr auto kAtomicRules = [] {
  using enum spv::Op;
  return std::to_array<Rule>({
      {"atomicLoad", atomic<AtomicForms{OpAtomicLoad}>},
      {"atomicStore", atomic<AtomicForms{OpAtomicStore}>},
      {"atomicExchange", atomic<AtomicForms{OpAtomicExchange}>},
      {"atomicCompareExchange", atomic<AtomicForms{OpAtomicCompareExchange}>},
      {"atomicInc", atomic<AtomicForms{OpAtomicIIncrement}>},
      {"atomicDec", atomic<AtomicForms{OpAtomicIDecrement}>},
      {"atomicAdd", atomic<AtomicForms{OpAtomicIAdd, OpAtomicIAdd, OpAtomicFAddEXT}>},
      {"atomicSub", atomic<AtomicForms{OpAtomicISub, OpAtomicISub, OpNop}>},
      {"atomicMin", atomic<AtomicForms{OpAtomicUMin, OpAtomicSMin, OpAtomicFMinEXT}>},
      {"atomicMax", atomic<AtomicForms{OpAtomicUMax, OpAtomicSMax, OpAtomicFMaxEXT}>},
      {"atomicAnd", atomic<AtomicForms{OpAtomicAnd}>},
      {"atomicOr", atomic<AtomicForms{OpAtomicOr}>},
      {"atomicXor", atomic<AtomicForms{OpAtomicXor}>},
  });
}();

} // namespace

std::span<const Rule> atomicRules() {
  return kAtomicRules;
}

} // namespace passproof::ir::slang::in
