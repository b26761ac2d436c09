// Atomics, under the names that the SPIR-V importer gives to what Slang emits for them.

#include <array>

#include <spirv/unified1/spirv.hpp11>

#include "passproof/ir/constants.h"
#include "passproof/ir/outside/emit.h"
#include "passproof/ir/slang/in/body.h"
#include "passproof/ir/types.h"

namespace passproof::ir::slang::in {
namespace {

using outside::AtomicKind;

/// Which atomic an instruction is, by the type that it acts on.
struct AtomicForms {
  AtomicKind onUnsigned;
  AtomicKind onSigned = onUnsigned;
  AtomicKind onFloat = onUnsigned;
  bool refusesFloats = false;
  bool impliesOne = false;
};

/// Its operands are a pointer, the values, and one memory order, or two for a comparison.
Value importAtomic(const Operation& operation, const AtomicForms& forms) {
  Values& values = operation.values;
  const Value pointer = operation[0];
  const Type& type = pointeeOf(pointer);
  const bool compares = forms.onUnsigned == AtomicKind::Compare;
  const std::size_t firstOrder = operation.size() - (compares ? 2 : 1);
  if (type.shape != Type::Shape::Scalar || firstOrder > 3) throw Unsupported("this atomic type");
  std::vector<Inst*> operands{pointer.inst};
  for (std::size_t index = 1; index < operation.size(); ++index) {
    if (index >= firstOrder) {
      if (operation.index(index) != 0) throw Unsupported("a memory order other than relaxed");
    } else { // SPIR-V has the new value before the one to compare with.
      operands.insert(operands.begin() + 1, values.convert(operation[index], type).inst);
    }
  }
  if (forms.impliesOne) operands.push_back(literal(type.ir, 1));
  const bool isFloat = isFloatLike(type.ir);
  if (isFloat && forms.refusesFloats) throw Unsupported("this atomic type");
  const AtomicKind onInteger = isSigned(type.ir) ? forms.onSigned : forms.onUnsigned;
  outside::Atomic named{isFloat ? forms.onFloat : onInteger,
                        {static_cast<std::uint64_t>(spv::Scope::Device), 0}};
  if (compares) named.unequal = 0;
  return {&type, outside::emit(values.builder(), Op::Atomic, type.ir, named, operands)};
}

template <AtomicForms kForms> Value atomic(const Operation& operation) {
  return importAtomic(operation, kForms);
}

constexpr auto kAtomicRules = [] {
  using enum AtomicKind;
  return std::to_array<Rule>({
      {"atomicLoad", atomic<AtomicForms{Load}>},
      {"atomicStore", atomic<AtomicForms{Store}>},
      {"atomicExchange", atomic<AtomicForms{Exchange}>},
      {"atomicCompareExchange", atomic<AtomicForms{Compare}>},
      {"atomicInc", atomic<AtomicForms{.onUnsigned = Add, .impliesOne = true}>},
      {"atomicDec", atomic<AtomicForms{.onUnsigned = Sub, .impliesOne = true}>},
      {"atomicAdd", atomic<AtomicForms{Add, Add, FAdd}>},
      {"atomicSub", atomic<AtomicForms{.onUnsigned = Sub, .refusesFloats = true}>},
      {"atomicMin", atomic<AtomicForms{UMin, SMin, FMin}>},
      {"atomicMax", atomic<AtomicForms{UMax, SMax, FMax}>},
      {"atomicAnd", atomic<AtomicForms{And}>},
      {"atomicOr", atomic<AtomicForms{Or}>},
      {"atomicXor", atomic<AtomicForms{Xor}>},
  });
}();

} // namespace

std::span<const Rule> atomicRules() {
  return kAtomicRules;
}

} // namespace passproof::ir::slang::in
