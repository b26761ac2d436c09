#include <algorithm>

#include "passproof/ir/builder.h"
#include "passproof/ir/clone.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/scalar.h"
#include "passproof/ir/spirv/out/legalize.h"
#include "passproof/ir/spirv/out/reach.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {
namespace {

/// Vulkan has these at 32 bits only.
bool needs32Bits(Op op) {
  return op == Op::PopCount || op == Op::BitReverse || op == Op::FindLsb || op == Op::FindUMsb ||
         op == Op::FindSMsb || info(op).typing == Typing::BitField;
}

bool needsUnsignedResult(Op op) {
  return op == Op::UDiv || op == Op::URem || op == Op::UMulHigh || op == Op::UConvert ||
         op == Op::FToU;
}

/// How many leading operands must have exactly the result's type.
std::size_t operandsOfResultType(Op op) {
  switch (op) {
  case Op::UDiv:
  case Op::URem:
  case Op::UMulHigh:
  case Op::SMulHigh:
  case Op::BitInsert: return 2;
  case Op::BitReverse:
  case Op::BitUExtract:
  case Op::BitSExtract: return 1;
  default: return 0;
  }
}

bool hasRightSigns(const Inst& inst) {
  if (needsUnsignedResult(inst.op()) && isSigned(inst.type())) return false;
  for (std::size_t index = 0; index < operandsOfResultType(inst.op()); ++index) {
    if (inst.operand(index)->type() != inst.type()) return false;
  }
  return true;
}

std::size_t pathStart(const Inst& inst) {
  return inst.is(Op::Insert) ? 2 : 1;
}

/// The operand that is a literal index out of range, or 0.
std::size_t wildIndex(const Inst& inst) {
  Inst* type = inst.operand(0)->type();
  if (inst.is(Op::Address)) type = pointeeOf(type);
  for (std::size_t index = pathStart(inst); index < inst.operandCount(); ++index) {
    Inst* step = inst.operand(index);
    if (const std::optional<std::uint64_t> bits = literalBits(*step); bits && *bits != 0) {
      const bool isNegative = signExtend(*bits, bitWidth(step->type())) < 0;
      if (isNegative || *bits >= memberCount(type).value_or(INT32_MAX)) return index;
    }
    type = typeAtPath(type, {step});
  }
  return 0;
}

bool isVectorShaped(const Inst* type) {
  return type->is(Op::VectorType) || type->is(Op::IdType);
}

/// Builds what stands for one instruction, in front of it. What it builds may need the same again.
class Expander {
public:
  explicit Expander(Inst* inst) : inst_(inst), type_(inst->type()), builder_(before(inst)) {}
  Inst* expand();

private:
  Inst* unsignedType(unsigned width, Inst* shape) const {
    return withLanesOf(intType(inst_->module(), width, false), shape);
  }
  Inst* resize(Inst* value, unsigned width, Op op = Op::UConvert) {
    if (bitWidth(value->type()) == width)
      return builder_.bitcast(unsignedType(width, value->type()), value);
    return builder_.emit(op, unsignedType(width, value->type()), {value});
  }
  Inst* apply(Op op, InstSpan operands) { return builder_.compute(op, operands); }
  Inst* with(Op op, Inst* value, std::uint64_t bits) {
    return apply(op, {value, literal(value->type(), bits)});
  }

  Inst* narrowBits();
  Inst* wideBits();
  Inst* wideBitField();
  Inst* withRightSigns();
  Inst* selectMembers();
  Inst* throughMemory();
  std::uint64_t knownCount() const;

  Inst* inst_;
  Inst* type_;
  Builder builder_;
};

Inst* Expander::narrowBits() {
  const Op op = inst_->op();
  std::vector<Inst*> operands = inst_->operands();
  for (Inst*& operand : operands)
    operand = resize(operand, 32, op == Op::FindSMsb ? Op::SConvert : Op::UConvert);
  Inst* result = apply(op, operands);
  if (op == Op::BitReverse) result = with(Op::LShr, result, 32 - bitWidth(type_));
  return resize(result, bitWidth(type_));
}

Inst* Expander::wideBits() {
  const Op op = inst_->op();
  Inst* value = resize(inst_->operand(0), 64);
  if (op == Op::FindSMsb)
    return apply(Op::FindUMsb, {apply(Op::Xor, {value, with(Op::AShr, value, 63)})});
  Inst* low = apply(op, {resize(value, 32)});
  Inst* high = apply(op, {resize(with(Op::LShr, value, 32), 32)});
  if (op == Op::PopCount) return resize(apply(Op::Add, {low, high}), 64);
  if (op == Op::BitReverse)
    return apply(Op::Or, {with(Op::Shl, resize(low, 64), 32), resize(high, 64)});
  // "No such bit" is all ones, which stays so, and loses both comparisons.
  Inst* found = apply(op == Op::FindLsb ? Op::UMin : Op::SMax, {low, with(Op::Or, high, 32)});
  return resize(found, 64, Op::SConvert);
}

Inst* Expander::wideBitField() {
  const std::size_t last = inst_->operandCount() - 1;
  Inst* base = resize(inst_->operand(0), 64);
  Inst* offset = resize(inst_->operand(last - 1), 32);
  Inst* count = resize(inst_->operand(last), 32);
  const auto shift = [&](Op op, Inst* value, Inst* amount) {
    if (laneCount(type_) > 1) amount = builder_.emit(Op::Splat, unsignedType(32, type_), {amount});
    return apply(op, {value, amount});
  };
  // With no bits, these shifts are too wide, so that case is chosen apart.
  Inst* isEmpty = with(Op::Eq, count, 0);
  Inst* rest = apply(Op::Sub, {literal(count->type(), 64), count});
  if (!inst_->is(Op::BitInsert)) {
    Inst* top = shift(Op::Shl, base, apply(Op::Sub, {rest, offset}));
    Inst* field = shift(inst_->is(Op::BitSExtract) ? Op::AShr : Op::LShr, top, rest);
    return builder_.select(isEmpty, literal(base->type(), 0), field);
  }
  Inst* mask = shift(Op::Shl, shift(Op::LShr, literal(base->type(), lowMask(64)), rest), offset);
  Inst* kept = apply(Op::And, {base, apply(Op::Not, {mask})});
  Inst* field = apply(Op::And, {shift(Op::Shl, resize(inst_->operand(1), 64), offset), mask});
  return builder_.select(isEmpty, base, apply(Op::Or, {kept, field}));
}

Inst* Expander::withRightSigns() {
  Inst* type = needsUnsignedResult(inst_->op()) ? unsignedType(bitWidth(type_), type_) : type_;
  std::vector<Inst*> operands = inst_->operands();
  for (std::size_t index = 0; index < operandsOfResultType(inst_->op()); ++index) {
    operands[index] = builder_.bitcast(type, operands[index]);
  }
  return builder_.emit(inst_->op(), type, operands, inst_->flags());
}

std::uint64_t Expander::knownCount() const {
  constexpr std::uint64_t kMostOperands = 65'000;
  const std::optional<std::uint64_t> count = memberCount(type_);
  if (!count || *count > kMostOperands)
    cannotEmit("this on an array so long, or of no fixed length", *inst_);
  return *count;
}

/// Before SPIR-V 1.4, the condition has as many lanes as the values, which are no aggregates.
Inst* Expander::selectMembers() {
  Inst* condition = inst_->operand(0);
  if (type_->is(Op::VectorType)) {
    Inst* lanes = builder_.emit(Op::Splat, withLanesOf(condition->type(), type_), {condition});
    return builder_.select(lanes, inst_->operand(1), inst_->operand(2));
  }
  std::vector<Inst*> steps;
  for (const Member& field : fieldsOf(type_)) steps.push_back(field.key);
  while (steps.size() < knownCount()) {
    steps.push_back(u32Const(inst_->module(), static_cast<std::uint32_t>(steps.size())));
  }
  std::vector<Inst*> members;
  for (Inst* step : steps) {
    Inst* ifTrue = builder_.extract(inst_->operand(1), {step});
    members.push_back(
        builder_.select(condition, ifTrue, builder_.extract(inst_->operand(2), {step})));
  }
  return builder_.construct(type_, members);
}

/// Only an access chain takes an index that is computed.
Inst* Expander::throughMemory() {
  Inst* copy = builder_.var(inst_->operand(0)->type(), inst_->operand(0));
  Inst* element = builder_.address(copy, inst_->operands(pathStart(*inst_)));
  if (inst_->is(Op::Extract)) return builder_.load(element);
  builder_.store(element, inst_->operand(1));
  return builder_.load(copy);
}

Inst* Expander::expand() {
  const Op op = inst_->op();
  switch (op) {
  case Op::Select: return selectMembers();
  case Op::Splat:
    return builder_.construct(type_, std::vector<Inst*>(knownCount(), inst_->operand(0)));
  case Op::Length: {
    Inst* operand = inst_->operand(0)->type();
    Inst* array = operand->is(Op::PtrType) ? pointeeOf(operand) : operand;
    if (const auto count = memberCount(array)) return literal(type_, *count);
    if (!array->is(Op::ArrayType)) cannotEmit("an unsized array value", *inst_, "array-params");
    return builder_.emit(Op::UConvert, type_, {array->operand(1)});
  }
  case Op::Address:
  case Op::Extract:
  case Op::Insert:
    if (const std::size_t wild = wildIndex(*inst_)) {
      // Undefined behaviour allows anything, and the validator does not allow this index.
      std::vector<Inst*> operands = inst_->operands();
      operands[wild] = u32Const(inst_->module(), 0);
      return builder_.emit(op, type_, operands);
    }
    return throughMemory();
  default: break;
  }
  const unsigned width = bitWidth(type_);
  if (!needs32Bits(op) || width == 32) return builder_.bitcast(type_, withRightSigns());
  if (width < 32) return builder_.bitcast(type_, narrowBits());
  return builder_.bitcast(type_, info(op).typing == Typing::BitField ? wideBitField() : wideBits());
}

bool isOuterOperation(const Inst& value) {
  return value.has(Pure) && value.parent()->is(Op::Module);
}

/// A pure instruction outside a function is evaluated where it is used, so it is copied to there.
Inst* copyOuterOperation(Inst* value, Cloner& cloner, Inst* user) {
  if (!isOuterOperation(*value) || cloner.mapped(value) != value) return cloner.mapped(value);
  for (Inst* operand : value->operands()) copyOuterOperation(operand, cloner, user);
  Inst* copy = cloner.clone(*value, before(user));
  copy->setType(value->type());
  return copy;
}

} // namespace

bool hasDynamicPath(const Inst& inst) {
  const std::vector<Inst*> path = inst.operands(pathStart(inst));
  return std::any_of(path.begin(), path.end(),
                     [](const Inst* step) { return !step->is(Op::Key) && !literalBits(*step); });
}

bool isLegal(const Inst& inst) {
  Inst* type = inst.type();
  switch (inst.op()) {
  case Op::Splat: return false;
  case Op::Select: return isScalar(type) || inst.operand(0)->type()->is(Op::VectorType);
  case Op::Length: return isPointerTo(inst.operand(0)->type(), Op::UnsizedType);
  case Op::Address: return wildIndex(inst) == 0;
  case Op::Extract:
  case Op::Insert:
    return wildIndex(inst) == 0 &&
           (!hasDynamicPath(inst) || isVectorShaped(inst.operand(0)->type()));
  default: return (!needs32Bits(inst.op()) || bitWidth(type) == 32) && hasRightSigns(inst);
  }
}

void legalizeOperations(Inst* func) {
  for (const Inst* block : func->children()) {
    for (Inst* inst = block->firstChild(); inst != nullptr;) {
      const Inst* previous = inst->previous();
      Cloner cloner(func->module());
      for (std::size_t index = 0; index < inst->operandCount(); ++index) {
        Inst* operand = inst->operand(index);
        if (isOuterOperation(*operand))
          inst->setOperand(index, copyOuterOperation(operand, cloner, inst));
      }
      if (!isLegal(*inst)) {
        func->module().replace(inst, Expander(inst).expand());
      } else if (inst->previous() == previous) {
        inst = inst->next();
        continue;
      }
      inst = previous != nullptr ? previous->next() : block->firstChild();
    }
  }
}

} // namespace passproof::ir::spirv
