#include "passproof/ir/spirv/in/operation.h"

#include <fmt/core.h>

#include "passproof/ir/constants.h"
#include "passproof/ir/outside/emit.h"
#include "passproof/ir/spirv/in/precision.h"
#include "passproof/ir/spirv/in/rounding.h"
#include "passproof/ir/spirv/names.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {
namespace {

bool takesFloatFlags(Op op) {
  const Typing typing = info(op).typing;
  return isLanewise(op) && typing >= Typing::Float && typing != Typing::IntToInt;
}

} // namespace

Operation::Operation(const Context& context, const Instruction& source)
    : context_(context), source_(source), type_(context.type(source.type())),
      relaxed_(context.index.has(source.result(), spv::Decoration::RelaxedPrecision)) {}

Inst* Operation::operand(std::size_t index) {
  Inst* value = context_.value(source_[index + (source_.is(spv::Op::OpExtInst) ? 2 : 0)]);
  if (value->is(Op::Undef) && (isFloatLike(value->type()) || isIntLike(value->type())) &&
      source_.is(spv::Op::OpExtInst)) {
    // Each use of `undef` may see other bits, and a formula uses its operand many times over.
    Inst*& settled = settled_[index];
    if (settled == nullptr)
      settled = emit(isFloatLike(value->type()) ? Op::FNeg : Op::Not, value->type(), {value});
    value = settled;
  }
  return isFormula_ ? fence(value) : value;
}

std::vector<Inst*> Operation::operands() {
  std::vector<Inst*> values(source_.from(source_.is(spv::Op::OpExtInst) ? 2 : 0).size());
  for (std::size_t index = 0; index < values.size(); ++index) values[index] = operand(index);
  return values;
}

Flags Operation::floatFlags(Op op, Inst* type) const {
  return isFloatLike(type) ? context_.rules.flagsFor(context_.index, source_, op, bitWidth(type))
                           : 0;
}

Inst* Operation::emit(Op op, Inst* type, InstSpan operands) {
  if (operands.size() < info(op).minOperands || operands.size() > info(op).maxOperands) {
    refuse(source_, "a wrong number of operands");
  }
  if (type == nullptr) refuse(source_, "an operand of the wrong type");
  Inst* inst = context_.builder.emit(op, type, operands);
  if (!takesFloatFlags(op)) return inst;

  Inst* from = operands.back()->type();
  noteDemands(op, type);
  noteDemands(op, from);
  Flags flags = floatFlags(op, type) | floatFlags(op, from);
  // Only the result's type says how a conversion rounds.
  if (op == Op::FConvert && (floatFlags(op, type) & Inexact) == 0) flags &= ~Inexact;
  if (isFormula_ && !context_.rules.isStrict()) flags |= Reassociate;
  if (relaxed_ && (bitWidth(type) == 32 || bitWidth(from) == 32)) flags |= Relaxed;
  inst->setFlags(flags);
  return inst;
}

Inst* Operation::apart(Op op, Inst* type, InstSpan operands) {
  Inst* inst = emit(op, type, operands);
  inst->setFlags(inst->flags() & ~Reassociate);
  return inst;
}

/// Null unless rounding toward zero leaves the instruction one right result.
Inst* Operation::towardZero(Op op) {
  const bool converts = op == Op::FConvert || op == Op::UToF || op == Op::SToF;
  if (!converts && op != Op::FAdd && op != Op::FSub && op != Op::FMul) return nullptr;
  if (relaxed_ || !isFloatLike(type_) || bitWidth(type_) == 64 ||
      !context_.rules.roundsToZero(context_.index, source_, bitWidth(type_))) {
    return nullptr;
  }
  const std::vector<Inst*> values = operands();
  if (values.size() != info(op).minOperands) return nullptr;
  Inst* from = values.front()->type();
  const Flags flags = floatFlags(op, type_) | floatFlags(op, from);
  if (!converts && (flags & Reassociate) != 0) return nullptr;
  noteDemands(op, type_);
  noteDemands(op, from);
  return roundedTowardZero(context_.builder, op, type_, values, flags);
}

Inst* Operation::direct(Op op) {
  if (Inst* rounded = towardZero(op)) return rounded;
  Inst* inst = emit(op, type_, operands());
  Flags flags = inst->flags();
  if (has(op, MayWrap)) {
    tookWrapFlags_ = true;
    if (context_.index.has(source_.result(), spv::Decoration::NoSignedWrap)) flags |= NoSignedWrap;
    if (context_.index.has(source_.result(), spv::Decoration::NoUnsignedWrap))
      flags |= NoUnsignedWrap;
  }
  const bool has32Bits = bitWidth(type_) == 32 || bitWidth(inst->operand(0)->type()) == 32;
  if (relaxed_ && isLanewise(op) && has32Bits) {
    flags |= Relaxed;
    // A relaxed operation may cut its operands anyway.
    for (std::size_t index = 0; index < inst->operandCount(); ++index) {
      const Inst& value = *inst->operand(index);
      if (isRelaxedMove(value)) inst->setOperand(index, value.operand(0));
    }
  }
  inst->setFlags(flags);
  return inst;
}

Inst* Operation::compute(Op op, InstSpan operands) {
  const Typing typing = info(op).typing;
  Inst* shape = operands[op == Op::Math ? 1 : 0]->type();
  const bool compares =
      typing == Typing::Equality || typing == Typing::IntCompare || typing == Typing::FloatCompare;
  return emit(op, compares ? withLanesOf(boolType(module()), shape) : shape, operands);
}

Inst* Operation::select(Inst* condition, Inst* ifTrue, Inst* ifFalse) {
  return context_.builder.select(condition, ifTrue, ifFalse);
}

Inst* Operation::construct(Inst* type, InstSpan members) {
  if (isScalar(type) && members.size() == 1) return members.front();
  return emit(Op::Construct, type, members);
}

Inst* Operation::member(Inst* composite, std::uint32_t index) {
  return context_.builder.extract(composite, {stepInto(source_, composite->type(), index)});
}

std::vector<Inst*> Operation::members(Inst* value) {
  Inst* type = value->type();
  if (isScalar(type)) return {value};
  if (!type->is(Op::VectorType) && !type->is(Op::MatrixType)) {
    refuse(source_, "an operand of the wrong type");
  }
  std::vector<Inst*> parts;
  for (std::uint32_t index = 0; index < memberCount(type); ++index)
    parts.push_back(member(value, index));
  return parts;
}

Inst* Operation::splat(Inst* scalar, Inst* shape) {
  if (!isScalar(scalar->type())) refuse(source_, "an operand of the wrong type");
  return laneCount(shape) == 1 ? scalar
                               : emit(Op::Splat, withLanesOf(scalar->type(), shape), {scalar});
}

Inst* Operation::integer(Inst* type, std::uint64_t bits) const {
  if (!isIntLike(type)) refuse(source_, "a value that is no integer");
  return literal(type, bits);
}

Inst* Operation::real(Inst* type, double value) const {
  if (!isFloatLike(type)) refuse(source_, "a value that is no float");
  return floatConst(type, value);
}

Inst* Operation::isReallyNan(Inst* value) {
  return context_.builder.compute(Op::IsNan, {value});
}

void Operation::beginFormula() {
  isFormula_ = true;
}

bool Operation::preservesNans(Inst* type) const {
  return !context_.rules.isStrict() && (floatFlags(Op::FAbs, type) & NoSpecials) == 0;
}

void Operation::requireNoSpecials(Inst* type) const {
  if ((floatFlags(Op::FAbs, type) & NoSpecials) != 0) return;
  const bool isGlsl = source_.is(spv::Op::OpExtInst);
  refuse(source_,
         (isGlsl ? glslName(source_[1]) + " with " : "") + "preserved NaNs and signed zeros");
}

Inst* Operation::fence(Inst* value) {
  Inst* part = value->type()->is(Op::MatrixType) ? elementOf(value->type()) : value->type();
  if (!isFloatLike(part) || context_.rules.isStrict()) return value;
  const Flags flags = floatFlags(Op::FConvert, part);
  if ((flags & Reassociate) != 0 && demands_.empty()) return value;
  const auto fenced = [&](Inst* lanes) {
    return context_.builder.emit(Op::FConvert, part, {lanes}, flags & ~Reassociate);
  };
  if (part == value->type()) return fenced(value);
  std::vector<Inst*> columns = members(value);
  for (Inst*& column : columns) column = fenced(column);
  return construct(value->type(), columns);
}

void Operation::noteDemands(Op op, Inst* type) {
  if (!isFloatLike(type)) return;
  tookFloatFlags_ = true;
  const std::string demands = context_.rules.demandsOn(context_.index, source_, op, bitWidth(type));
  if (!demands.empty()) demands_.insert(fmt::format(" f{}{}", bitWidth(type), demands));
}

/// The flags allow more than the module does, which keeps a run from false alarms. As an effect,
/// the instruction must keep its operands and its modes, so a proof cannot use those freedoms.
void Operation::recordDemands(InstSpan values) {
  std::string name =
      source_.is(spv::Op::OpExtInst) ? glslName(source_[1]) : nameOf(source_.opcode());
  for (const std::string& demands : demands_) name += demands;
  outside::emitQuiet(context_.builder, name, values);
}

Inst* Operation::finish(Inst* result) {
  using enum spv::Decoration;
  const Id id = source_.result();
  if (tookWrapFlags_) {
    context_.index.allowOnly(id, {RelaxedPrecision, NoSignedWrap, NoUnsignedWrap});
  } else {
    context_.index.allowOnly(id, {RelaxedPrecision, FPFastMathMode, FPRoundingMode});
  }
  if (result->type() != type_) refuse(source_, "a result of the wrong type");
  if (!demands_.empty()) recordDemands(operands());
  // A move or a select has no flags that could show what its own fast-math bits allow.
  if (const auto mask = context_.index.find(id, FPFastMathMode); mask && !tookFloatFlags_) {
    demands_.insert(fmt::format(" fast math {:#x}", *mask));
    recordDemands({result});
  }
  if (isFormula_ || !demands_.empty()) result = fence(result);
  return relaxed_ ? relax(context_.builder, source_, result) : result;
}

Inst* stepInto(const Instruction& source, Inst* type, std::uint64_t index) {
  if (type->is(Op::Struct)) {
    std::uint64_t position = 0;
    for (const Inst* field : type->children()) {
      if (position++ == index) return field->operand(0);
    }
  } else if (elementOf(type) != nullptr && index < memberCount(type).value_or(INT32_MAX)) {
    return u32Const(type->module(), static_cast<std::uint32_t>(index));
  }
  refuse(source, "an index out of range");
}

Inst* translateOperation(const Operation::Context& context, const Instruction& source) {
  if (source.type() == 0) refuse(source);
  if (source.is(spv::Op::OpExtInst) &&
      context.index.instructionSet(source[0]) != InstructionSet::Glsl) {
    refuse(source, "an instruction set other than GLSL.std.450");
  }
  Operation operation(context, source);
  for (const auto translate :
       {translateArithmetic, translateComposite, translateMatrix, translateGlsl}) {
    if (Inst* result = translate(operation)) return operation.finish(result);
  }
  refuse(source);
}

} // namespace passproof::ir::spirv
