#include "passproof/oracle/prover/symbolic/spec_sizes.h"

#include <algorithm>
#include <unordered_map>

#include "passproof/ir/types.h"

namespace passproof::oracle::prover {
namespace {

using ir::Inst;
using ir::Op;

/// What of a type depends on a value that is no literal.
enum class Varies : std::uint8_t { Nothing, Length, Layout };

class TypeSurvey {
public:
  Varies of(const Inst& type) {
    if (const auto known = known_.find(&type); known != known_.end()) return known->second;
    const Varies result = type.is(Op::Struct) ? ofStruct(type) : ofOther(type);
    return known_[&type] = result;
  }

private:
  static bool areLiterals(const Inst& inst, std::size_t first) {
    return std::ranges::all_of(inst.operandUses().subspan(first),
                               [](const ir::Use& use) { return use.value()->is(Op::Const); });
  }

  Varies ofStruct(const Inst& type) {
    Varies result = Varies::Nothing;
    for (const Inst* field : type.children()) {
      const bool followsLength = result != Varies::Nothing && field->operandCount() == 2;
      if (followsLength || !areLiterals(*field, 2)) return Varies::Layout;
      result = std::max(result, of(*field->operand(1)));
    }
    return result;
  }

  Varies ofOther(const Inst& type) {
    switch (type.op()) {
    case Op::ArrayType: {
      const Varies element = of(*type.operand(0));
      const bool needsStride = element != Varies::Nothing && type.operandCount() == 2;
      if (needsStride || !areLiterals(type, 2)) return Varies::Layout;
      return std::max(element, type.operand(1)->is(Op::Const) ? Varies::Nothing : Varies::Length);
    }
    case Op::VectorType:
    case Op::MatrixType:
    case Op::UnsizedType:
      return of(*type.operand(0)) == Varies::Nothing && areLiterals(type, 1) ? Varies::Nothing
                                                                             : Varies::Layout;
    case Op::PayloadType: return areLiterals(type, 0) ? Varies::Nothing : Varies::Layout;
    default: return Varies::Nothing;
    }
  }

  std::unordered_map<const Inst*, Varies> known_;
};

bool isOnlyIndexed(const Inst& pointer) {
  const ir::Space space = ir::spaceOf(pointer.storedType());
  return (ir::isBuffer(space) || space == ir::Space::Workgroup) &&
         std::ranges::all_of(pointer.uses(),
                             [](const ir::Use* use) { return use->user()->is(Op::Address); });
}

} // namespace

SpecSizes specSizesOf(const ir::Module& module) {
  bool hasSpecs = false;
  bool isPolymorphic = false;
  for (const Inst* child : module.root()->children()) {
    hasSpecs = hasSpecs || child->is(Op::SpecConst);
    isPolymorphic = isPolymorphic || child->is(Op::Generic) || child->is(Op::Interface);
  }
  if (!hasSpecs) return SpecSizes::None;
  if (isPolymorphic) return SpecSizes::Other;
  TypeSurvey survey;
  SpecSizes result = SpecSizes::None;
  for (std::uint32_t id = 0; id < module.idBound(); ++id) {
    const Inst* inst = module.byId(id);
    if (inst != nullptr && inst->is(Op::SameType)) return SpecSizes::Other;
    if (inst == nullptr || inst->storedType() == nullptr) continue;
    const bool isPointer = inst->storedType()->is(Op::PtrType);
    const Varies varies =
        survey.of(*(isPointer ? inst->storedType()->operand(0) : inst->storedType()));
    if (varies == Varies::Nothing) continue;
    if (varies == Varies::Layout || !isPointer || !isOnlyIndexed(*inst)) return SpecSizes::Other;
    result = SpecSizes::OnlyRanges;
  }
  return result;
}

} // namespace passproof::oracle::prover
