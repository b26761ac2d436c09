#include "passproof/ir/spirv/out/code.h"

#include "passproof/ir/constants.h"
#include "passproof/ir/spirv/out/legalize.h"
#include "passproof/ir/spirv/out/reach.h"
#include "passproof/ir/spirv/spellings.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {

Id CodeWriter::emit(spv::Op opcode, Id type, Words operands) {
  const Id id = writer_.newId();
  operands.insert(operands.begin(), {type, id});
  append(*code_, opcode, operands);
  return id;
}

Id CodeWriter::value(Inst* inst) {
  if (inst->type()->is(Op::PtrType)) return pointer(inst).base; // An argument, so it has no path.
  const auto local = values_.find(inst);
  return local != values_.end() ? local->second : declarations_.constant(inst);
}

Words CodeWriter::valuesOf(InstSpan insts) {
  Words ids;
  for (Inst* inst : insts) ids.push_back(value(inst));
  return ids;
}

Id CodeWriter::bindParam(Inst* param) {
  const Id id = writer_.newId();
  if (Inst* pointee = pointeeOf(param->type())) {
    pointers_[param] = {
        .base = id, .pointee = &declarations_.shape(pointee), .space = spaceOf(param->type())};
  } else {
    values_[param] = id;
  }
  return id;
}

void CodeWriter::write(Inst* inst) {
  switch (inst->op()) {
  case Op::Var: variable(inst); break;
  case Op::Address: address(*inst); break;
  case Op::Store: store(*inst); break;
  case Op::Barrier: barrier(*inst); break;
  case Op::Effect: break; // It is a promise, and to promise less is always right.
  default: const Id id = operation(*inst); values_[inst] = id;
  }
}

Id CodeWriter::operation(const Inst& inst) {
  using enum spv::Op;
  if (isLanewise(inst.op())) {
    const Id id = lanewise(inst);
    decorate(inst, id);
    return id;
  }
  const Shape& shape = declarations_.shape(inst.type());
  switch (inst.op()) {
  case Op::Load: return load(inst);
  case Op::Atomic: return atomic(inst);
  case Op::Collective: return collective(inst);
  case Op::Extract:
  case Op::Insert: return access(inst);
  case Op::Select: return emit(OpSelect, shape.id, valuesOf(inst.operands()));
  case Op::Construct:
    if (inst.operandCount() == 0) return declarations_.constant(zeroConst(inst.type()));
    return emit(OpCompositeConstruct, shape.id, valuesOf(inst.operands()));
  case Op::Bitcast:
  case Op::Relayout: {
    const Id operand = value(inst.operand(0));
    const Shape& from = declarations_.shape(inst.operand(0)->type());
    const bool casts = inst.is(Op::Bitcast) && from.id != shape.id;
    return casts ? emit(OpBitcast, shape.id, {operand}) : convert(operand, from, shape, inst);
  }
  case Op::Length: {
    const Pointer array = pointer(inst.operand(0));
    return emit(OpArrayLength, shape.id, {array.base, array.lastMember});
  }
  case Op::Call: {
    Words operands = valuesOf(inst.operands(1));
    operands.insert(operands.begin(), functions_.at(inst.operand(0)));
    return emit(OpFunctionCall, shape.id, operands);
  }
  default: cannotEmit("this instruction", inst);
  }
}

Id CodeWriter::lanewise(const Inst& inst) {
  if (inst.is(Op::Math)) return math(inst);
  if (inst.is(Op::UMulHigh) || inst.is(Op::SMulHigh)) return highProduct(inst);
  for (const GlslSpelling& spelling : kGlslSpellings) {
    if (spelling.op == inst.op()) return glsl(inst, spelling.instruction, 0);
  }
  Inst* from = inst.operand(0)->type();
  const CoreSpelling* spelling = findCoreSpelling(inst.op(), isBoolLike(from));
  if (spelling == nullptr) cannotEmit("this instruction", inst);
  spv::Op opcode = spelling->opcode;
  const Typing typing = info(inst.op()).typing;
  if ((typing == Typing::IntToInt || typing == Typing::FloatToFloat) &&
      bitWidth(from) == bitWidth(inst.type())) {
    opcode = from == inst.type() ? spv::Op::OpCopyObject : spv::Op::OpBitcast;
  }
  const Id type = declarations_.type(inst.type());
  return emit(opcode, type, valuesOf(inst.operands()));
}

Id CodeWriter::glsl(const Inst& inst, std::uint32_t instruction, std::size_t firstOperand) {
  Words operands = valuesOf(inst.operands(firstOperand));
  operands.insert(operands.begin(), {writer_.glslImport(), instruction});
  return emit(spv::Op::OpExtInst, declarations_.type(inst.type()), operands);
}

Id CodeWriter::math(const Inst& inst) {
  using enum MathFunction;
  const MathFunction function = *findMathFunction(inst.operand(0)->name());
  if (function == FRem || function == FMod) {
    const Id type = declarations_.type(inst.type());
    return emit(function == FRem ? spv::Op::OpFRem : spv::Op::OpFMod, type,
                valuesOf(inst.operands(1)));
  }
  if (bitWidth(inst.type()) == 64 && function != Sqrt && function != InverseSqrt &&
      function != Round) {
    cannotEmit("this function at 64 bits", inst);
  }
  return glsl(inst, kMathSpellings.at(static_cast<std::size_t>(function)), 1);
}

Id CodeWriter::highProduct(const Inst& inst) {
  using enum spv::Op;
  const Id type = declarations_.type(inst.type());
  const Id pairType = writer_.intern(OpTypeStruct, 0, {type, type});
  const Id pair = emit(inst.is(Op::UMulHigh) ? OpUMulExtended : OpSMulExtended, pairType,
                       valuesOf(inst.operands()));
  return emit(OpCompositeExtract, type, {pair, 1});
}

Id CodeWriter::access(const Inst& inst) {
  using enum spv::Op;
  const Id type = declarations_.type(inst.type());
  const bool inserts = inst.is(Op::Insert);
  if (hasDynamicPath(inst)) {
    return emit(inserts ? OpVectorInsertDynamic : OpVectorExtractDynamic, type,
                valuesOf(inst.operands()));
  }
  Words operands = literalPath(inst.operand(0)->type(), inst.operands(inserts ? 2 : 1));
  operands.insert(operands.begin(), value(inst.operand(0)));
  if (inserts) operands.insert(operands.begin(), value(inst.operand(1)));
  return emit(inserts ? OpCompositeInsert : OpCompositeExtract, type, operands);
}

void CodeWriter::decorate(const Inst& inst, Id id) {
  using spv::Decoration;
  const Typing typing = info(inst.op()).typing;
  if ((typing == Typing::Float || typing == Typing::Math) && !inst.has(Reassociate)) {
    writer_.decorate(id, Decoration::NoContraction);
  }
  if (inst.has(Relaxed)) writer_.decorate(id, Decoration::RelaxedPrecision);
  // SPIR-V has no NoUnsignedWrap for a negation. To promise less is always right.
  const bool unsignedFits = inst.has(NoUnsignedWrap) && !inst.is(Op::Neg);
  if (inst.has(NoSignedWrap) || unsignedFits) writer_.require("SPV_KHR_no_integer_wrap_decoration");
  if (inst.has(NoSignedWrap)) writer_.decorate(id, Decoration::NoSignedWrap);
  if (unsignedFits) writer_.decorate(id, Decoration::NoUnsignedWrap);
}

Id CodeWriter::convert(Id value, const Shape& from, const Shape& to, const Inst& place) {
  using enum spv::Op;
  if (from.id == to.id) return value;
  if (isBoolLike(to.type)) {
    Inst* words = withLanesOf(u32Type(place.module()), to.type);
    const Id zero = declarations_.constant(literal(words, 0));
    if (to.id == declarations_.type(to.type)) return emit(OpINotEqual, to.id, {value, zero});
    return emit(OpSelect, to.id, {value, declarations_.constant(literal(words, 1)), zero});
  }
  if (bitWidth(to.type) != 0) return emit(OpBitcast, to.id, {value});
  const std::optional<std::uint64_t> count = memberCount(to.type);
  if (!count || *count >= spv::OpCodeMask)
    cannotEmit("a copy of an array so long, or of no fixed length", place);
  if (*count == 0) return writer_.intern(OpConstantNull, to.id, {});
  Words members;
  for (std::uint32_t index = 0; index < *count; ++index) {
    const Id member = emit(OpCompositeExtract, from.member(index).id, {value, index});
    members.push_back(convert(member, from.member(index), to.member(index), place));
  }
  return emit(OpCompositeConstruct, to.id, members);
}

Pointer CodeWriter::pointer(Inst* inst) {
  return inst->is(Op::Global) ? declarations_.global(inst) : pointers_.at(inst);
}

Id CodeWriter::accessChain(const Pointer& pointer) {
  if (pointer.path.empty()) return pointer.base;
  Words operands = pointer.path;
  operands.insert(operands.begin(), pointer.base);
  return emit(spv::Op::OpAccessChain, declarations_.pointerType(*pointer.pointee, pointer.space),
              operands);
}

void CodeWriter::variable(Inst* inst) {
  const Id type = declarations_.type(inst->type());
  const Id id = bindParam(inst);
  append(variables_, spv::Op::OpVariable, {type, id, word(spv::StorageClass::Function)});
  writer_.name(id, inst->name());
  if (inst->operandCount() > 0) append(*code_, spv::Op::OpStore, {id, value(inst->operand(0))});
}

void CodeWriter::address(const Inst& inst) {
  Pointer place = pointer(inst.operand(0));
  for (Inst* step : inst.operands(1)) {
    const std::uint32_t position =
        step->is(Op::Key) ? fieldPosition(*place.pointee->type, step) : 0;
    place.path.push_back(value(step->is(Op::Key) ? u32Const(inst.module(), position) : step));
    place.pointee = &place.pointee->member(position);
  }
  pointers_[&inst] = std::move(place);
}

Id CodeWriter::load(const Inst& inst) {
  const Pointer from = pointer(inst.operand(0));
  const Id loaded =
      emit(spv::Op::OpLoad, from.pointee->id, withMemoryOperands({accessChain(from)}, inst));
  return convert(loaded, *from.pointee, declarations_.shape(inst.type()), inst);
}

void CodeWriter::store(const Inst& inst) {
  const Pointer to = pointer(inst.operand(0));
  const Shape& shape = declarations_.shape(inst.operand(1)->type());
  const Id stored = convert(value(inst.operand(1)), shape, *to.pointee, inst);
  const Words operands = withMemoryOperands({accessChain(to), stored}, inst);
  append(*code_, spv::Op::OpStore, operands);
}

} // namespace passproof::ir::spirv
