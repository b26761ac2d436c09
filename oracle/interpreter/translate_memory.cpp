// Translates variables, paths, loads and stores.

#include "passproof/ir/op_groups.h"
#include "passproof/ir/outside/sharing.h"
#include "passproof/oracle/interpreter/emit_access.h"
#include "passproof/oracle/interpreter/emit_leaves.h"
#include "passproof/oracle/interpreter/translate.h"

namespace passproof::oracle {
namespace {

using ir::Inst;
using ir::Op;

/// Whether a load's one user soon reads it, and keeps no hold on its cells, before any memory
/// changes. That user can read the variable itself.
bool isConsumedAtOnce(const Inst& load) {
  const ir::Use* use = *load.uses().begin();
  if (use == nullptr || use->next() != nullptr) return false;
  const Inst* user = use->user();
  const auto writes = [](const Inst* inst) { return inst->is(Op::Store) || inst->is(Op::Call); };
  if (!ir::isLanewise(user->op()) && !writes(user) && !user->is(Op::Construct)) return false;
  constexpr unsigned kFurthest = 8;
  const Inst* inst = load.next();
  for (unsigned seen = 0; seen < kFurthest && inst != nullptr && inst != user; ++seen) {
    inst = writes(inst) || inst->has(ir::IsEffect) ? nullptr : inst->next();
  }
  return inst == user;
}

/// Whether a variable is used in one block only, where a store fills it first. Lowered code makes
/// many of those, to pass arguments.
bool isFilledFirst(const Scope& scope, const Inst& variable) {
  const Inst* first = nullptr;
  for (const ir::Use* use : variable.uses()) {
    const Inst* user = use->user();
    if (first != nullptr && user->parent() != first->parent()) return false;
    if (first == nullptr || scope.numberOf(*user) < scope.numberOf(*first)) first = user;
  }
  return first == nullptr || first->is(Op::Store);
}

Slot translateVariable(Scope& scope, const Inst& inst, const Type& type) {
  Emitter& out = scope.emitter();
  const Slot storage = out.fresh(*type.element);
  if (inst.operandCount() != 0) {
    out.copy(storage.at, retyped(scope.operand(inst, 0), *type.element));
  } else if (!isFilledFirst(scope, inst)) {
    emitUndefine(out, storage, storage.at);
  }
  return out.constant(type, storage.at);
}

Slot translateAddress(Scope& scope, const Inst& inst, const Type& type) {
  const Slot base = scope.operand(inst, 0);
  const Slot whole = {base.at, base.isConstant, base.type->element, base.matrix};
  Slot pointer = translatePath(scope, inst, 1, whole, ir::isBuffer(base.type->space));
  pointer.type = &type;
  return pointer;
}

AccessMode modeOf(const Inst& access, ir::Space space) {
  const bool isMarked = access.decoration(Op::Sharing) != nullptr;
  return {access.flags(),
          isMarked ? ir::outside::sharingOf(access) : ir::outside::usualSharing(space)};
}

Slot translateLoad(Scope& scope, const Inst& inst, const Type& type) {
  const Slot pointer = scope.operand(inst, 0);
  const Type& pointee = *pointer.type->element;
  const ir::Space space = pointer.type->space;
  if (pointer.isConstant && !ir::isBuffer(space) && space != ir::Space::Workgroup &&
      isConsumedAtOnce(inst)) {
    return retyped({.at = lowHalf(scope.emitter().bitsOf(pointer)), .type = &pointee}, type);
  }
  return retyped(emitLoad(scope.emitter(), pointer, pointee, modeOf(inst, space)), type);
}

void translateStore(Scope& scope, const Inst& inst) {
  const Slot pointer = scope.operand(inst, 0);
  Slot value = retyped(scope.operand(inst, 1), *pointer.type->element);
  if (inst.has(ir::Relaxed)) value = emitRelax(scope.emitter(), value);
  emitStore(scope.emitter(), pointer, emitProbe(scope.emitter(), inst, value),
            modeOf(inst, pointer.type->space));
}

} // namespace

Slot translateMemory(Scope& scope, const Inst& inst) {
  switch (static_cast<ir::MemoryOp>(inst.op())) {
  case ir::MemoryOp::Var: return translateVariable(scope, inst, scope.typeOf(inst));
  case ir::MemoryOp::Address: return translateAddress(scope, inst, scope.typeOf(inst));
  case ir::MemoryOp::Load: return translateLoad(scope, inst, scope.typeOf(inst));
  case ir::MemoryOp::Call: return translateCall(scope, inst, scope.typeOf(inst));
  case ir::MemoryOp::Store: translateStore(scope, inst); break;
  }
  return {};
}

Slot translatePath(Scope& scope, const Inst& inst, std::size_t firstStep, Slot pointer,
                   bool inBuffer) {
  Emitter& out = scope.emitter();
  for (const ir::Use& use : inst.operandUses().subspan(firstStep)) {
    const Type& type = *pointer.type;
    if (type.is(Op::Struct)) {
      const Field& field = type.fields[type.fieldIndex(use.value())];
      pointer = emitOffset(out, pointer, inBuffer ? field.offset : field.firstLeaf);
      pointer.type = field.type;
      if (inBuffer) pointer.matrix = field.matrix;
      continue;
    }
    if (type.element == nullptr) throw ir::Unsupported("a path into a value without parts");
    const std::uint32_t stride =
        inBuffer ? bufferStride(type, pointer.matrix) : type.element->leafCount;
    const Slot index = scope.operand(*use.value());
    const std::int64_t known =
        index.isConstant ? ir::signExtend(out.bitsOf(index), index.type->width) : -1;
    if (known >= 0 && known < type.count) {
      pointer = emitOffset(out, pointer, static_cast<std::uint64_t>(known) * stride);
    } else {
      const Action unsized = inBuffer ? Action::IndexBuffer : Action::IndexUnsized;
      const std::uint32_t to = out.allocate(1);
      out.emit({.action = type.is(Op::UnsizedType) ? unsized : Action::Index,
                .width = static_cast<std::uint8_t>(index.type->width),
                .to = to,
                .a = pointer.at,
                .b = index.at,
                .c = stride,
                .d = type.count});
      pointer.at = to;
      pointer.isConstant = false;
    }
    pointer.type = type.element;
  }
  if (pointer.type->isScalar()) pointer.matrix = {};
  return pointer;
}

} // namespace passproof::oracle
