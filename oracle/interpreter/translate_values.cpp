// Translates the instructions that make values.

#include <array>
#include <string>

#include "passproof/ir/math.h"
#include "passproof/oracle/interpreter/emit_access.h"
#include "passproof/oracle/interpreter/emit_leaves.h"
#include "passproof/oracle/interpreter/families.h"
#include "passproof/oracle/interpreter/translate.h"

namespace passproof::oracle {
namespace {

using ir::Inst;
using ir::Op;

Slot translateLanewise(Scope& scope, const Inst& inst, const Type& type) {
  Emitter& out = scope.emitter();
  const std::size_t first = inst.is(Op::Math) ? 1 : 0;
  const std::size_t arity = inst.operandCount() - first;
  std::array<Slot, 4> in{};
  for (std::size_t index = 0; index < arity; ++index) {
    const Slot value = scope.operand(inst, first + index);
    in.at(index) = inst.has(ir::Relaxed) ? emitRelax(out, value) : value;
  }
  const Slot result = out.fresh(type);
  Step step = {.action = actionOf(inst.op()),
               .width = widthOf(*in[0].type),
               .resultWidth = widthOf(type),
               .flags = inst.flags()};
  if (inst.is(Op::SameType)) {
    step.action = actionOf(Op::Eq);
    step.width = 32;
  }
  if (inst.is(Op::Math)) {
    const auto function = ir::findMathFunction(inst.operand(0)->name());
    if (!function) throw ir::Unsupported("the function `" + inst.operand(0)->name() + "`");
    step.d = static_cast<std::uint32_t>(*function);
  }
  constexpr std::array kFields = {&Step::a, &Step::b, &Step::c, &Step::d};
  for (std::uint32_t lane = 0; lane < type.leafCount; ++lane) {
    step.to = result.at + lane;
    for (std::size_t index = 0; index < arity; ++index) {
      step.*kFields[index] = in[index].at + (in[index].type->leafCount > 1 ? lane : 0);
    }
    out.emit(step);
  }
  return result;
}

Slot translateSelect(Scope& scope, const Inst& inst, const Type& type) {
  Emitter& out = scope.emitter();
  const Slot condition = scope.operand(inst, 0);
  const Slot ifTrue = retyped(scope.operand(inst, 1), type);
  const Slot ifFalse = retyped(scope.operand(inst, 2), type);
  const Slot result = out.fresh(type);
  const std::uint32_t lanes = condition.type->leafCount;
  for (std::uint32_t lane = 0; lane < lanes; ++lane) {
    out.emit({.action = Action::Choose,
              .to = result.at + lane,
              .a = condition.at + lane,
              .b = ifTrue.at + lane,
              .c = ifFalse.at + lane,
              .d = type.leafCount / lanes});
  }
  return result;
}

Slot translateSplat(Scope& scope, const Inst& inst, const Type& type) {
  Emitter& out = scope.emitter();
  const Slot element = scope.operand(inst, 0);
  const Slot result = out.fresh(type);
  out.emit({.action = Action::Repeat,
            .to = result.at,
            .a = retyped(element, *type.element).at,
            .c = type.element->leafCount,
            .d = type.count});
  return result;
}

Slot translateExtract(Scope& scope, const Inst& inst, const Type& type) {
  Emitter& out = scope.emitter();
  const Slot whole = scope.operand(inst, 0);
  const Slot pointer = retyped(translatePath(scope, inst, 1, pointerTo(out, whole), false), type);
  if (!pointer.isConstant) return emitLoadLocal(out, pointer, type);
  return {lowHalf(out.bitsOf(pointer)), whole.isConstant, &type};
}

Slot translateInsert(Scope& scope, const Inst& inst) {
  Emitter& out = scope.emitter();
  const Slot whole = scope.operand(inst, 0);
  const Slot member = scope.operand(inst, 1);
  const Slot result = out.copyOf(whole);
  const Slot pointer = translatePath(scope, inst, 2, pointerTo(out, result), false);
  emitStoreLocal(out, pointer, retyped(member, *pointer.type));
  return result;
}

Slot translateUnsize(Scope& scope, const Inst& inst, const Type& type) {
  const Slot array = scope.operand(inst, 0);
  return scope.emitter().constant(type, joinHalves(array.at, array.type->count));
}

Slot translateLength(Scope& scope, const Inst& inst, const Type& type) {
  Emitter& out = scope.emitter();
  const Slot value = scope.operand(inst, 0);
  const bool isPointer = value.type->is(Op::PtrType);
  const Type& array = isPointer ? *value.type->element : *value.type;
  if (!array.is(Op::UnsizedType)) return out.constant(type, array.count);
  const Slot result = out.fresh(type);
  if (isPointer && ir::isBuffer(value.type->space)) {
    const std::uint32_t stride = bufferStride(array, value.matrix);
    if (stride == 0) throw ir::Unsupported("the length of a buffer of empty elements");
    out.emit({.action = Action::BufferLength, .to = result.at, .a = value.at, .c = stride});
  } else {
    out.emit({.action = Action::Length, .to = result.at, .a = value.at});
  }
  return result;
}

Slot translateMakeAny(Scope& scope, const Inst& inst, const Type& type) {
  const Slot value = scope.operand(inst, 0);
  const Slot table = scope.operand(inst, 1);
  const Slot result = scope.emitter().fresh(type);
  scope.emitter().emit({.action = Action::Wrap,
                        .to = result.at,
                        .a = value.at,
                        .b = table.at,
                        .c = value.type->leafCount,
                        .d = value.type->identity->index});
  return result;
}

Slot translateUnary(Scope& scope, Action action, const Inst& inst, const Type& type) {
  const Slot value = scope.operand(inst, 0);
  const Slot result = scope.emitter().fresh(type);
  scope.emitter().emit({.action = action, .to = result.at, .a = value.at, .c = type.leafCount});
  return result;
}

Slot translateAssumeType(Scope& scope, const Inst& inst, const Type& type) {
  const Slot value = scope.operand(inst, 0);
  if (value.type != &type) throw AlwaysTraps{TrapCause::WrongType};
  return value;
}

Slot translatePack(Scope& scope, const Inst& inst, const Type& type) {
  Emitter& out = scope.emitter();
  const Slot value = scope.operand(inst, 0);
  if (value.type->naturalSize > type.naturalSize) throw AlwaysTraps{TrapCause::SmallPayload};
  const Slot result = out.fresh(type);
  emitUndefine(out, result, result.at);
  emitPack(out, value, result.at);
  return result;
}

Slot translateUnpack(Scope& scope, const Inst& inst, const Type& type) {
  const Slot payload = scope.operand(inst, 0);
  if (type.naturalSize > payload.type->naturalSize) throw AlwaysTraps{TrapCause::SmallPayload};
  return emitUnpack(scope.emitter(), payload.at, type);
}

Slot translateValueOp(Scope& scope, const Inst& inst, const Type& type) {
  switch (static_cast<ir::ValueOp>(inst.op())) {
  case ir::ValueOp::Bitcast: return emitBitcast(scope.emitter(), scope.operand(inst, 0), type);
  case ir::ValueOp::Select: return translateSelect(scope, inst, type);
  case ir::ValueOp::Construct: return translateConstruct(scope, inst, type);
  case ir::ValueOp::Splat: return translateSplat(scope, inst, type);
  case ir::ValueOp::Extract: return translateExtract(scope, inst, type);
  case ir::ValueOp::Insert: return translateInsert(scope, inst);
  case ir::ValueOp::Relayout: return retyped(scope.operand(inst, 0), type);
  case ir::ValueOp::Unsize: return translateUnsize(scope, inst, type);
  case ir::ValueOp::Length: return translateLength(scope, inst, type);
  case ir::ValueOp::MakeAny: return translateMakeAny(scope, inst, type);
  case ir::ValueOp::ValueOf: return translateUnary(scope, Action::Unwrap, inst, type);
  case ir::ValueOp::HasValue: return translateUnary(scope, Action::HasValue, inst, type);
  case ir::ValueOp::SameType: return translateLanewise(scope, inst, type);
  case ir::ValueOp::AssumeType: return translateAssumeType(scope, inst, type);
  case ir::ValueOp::Pack: return translatePack(scope, inst, type);
  case ir::ValueOp::Unpack: return translateUnpack(scope, inst, type);
  }
  ir::assertionFailed("an opcode is in its family", __FILE__, __LINE__);
}

Slot translateAtFullPrecision(Scope& scope, const Inst& inst) {
  switch (familyOf(inst.op())) {
  case Family::Integer:
  case Family::Float:
  case Family::FloatTest:
  case Family::FloatToInt: return translateLanewise(scope, inst, scope.typeOf(inst));
  case Family::Value: return translateValueOp(scope, inst, scope.typeOf(inst));
  case Family::External: return translateExternal(scope, inst);
  case Family::Memory: return translateMemory(scope, inst);
  case Family::Control:
  case Family::Constant:
  case Family::Static: break;
  }
  throw ir::Unsupported("`" + std::string(ir::info(inst.op()).text) + "` inside a function");
}

} // namespace

Slot translateValue(Scope& scope, const Inst& inst) {
  // A store probes the value that it writes.
  if (inst.has(ir::NoResult) && !inst.is(Op::Store)) emitProbe(scope.emitter(), inst, {});
  Slot result = translateAtFullPrecision(scope, inst);
  if (!inst.has(ir::NoResult)) result = emitProbe(scope.emitter(), inst, result);
  const bool isRelaxed =
      inst.has(ir::Relaxed) && !inst.has(ir::NoResult) && familyOf(inst.op()) != Family::External;
  return isRelaxed ? emitRelax(scope.emitter(), result) : result;
}

Slot translateConstruct(Scope& scope, const Inst& inst, const Type& type) {
  Emitter& out = scope.emitter();
  if (inst.operandCount() != type.count) {
    throw ir::Unsupported("a composite whose length at run time is not its number of operands");
  }
  Slot result = out.fresh(type);
  result.isConstant = true;
  for (std::uint32_t index = 0; index < type.count; ++index) {
    const Slot member = retyped(scope.operand(inst, index), type.member(index));
    const std::uint32_t to = result.at + type.firstLeafOf(index);
    if (member.isConstant) {
      out.preset(to, member);
    } else {
      out.copy(to, member);
      result.isConstant = false;
    }
  }
  return result;
}

} // namespace passproof::oracle
