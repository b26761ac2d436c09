#include "passproof/oracle/interpreter/scope.h"

#include <utility>

#include "passproof/oracle/interpreter/translate.h"

namespace passproof::oracle {
namespace {

using ir::Inst;

constexpr unsigned kMaxOuterDepth = 400;

} // namespace

void Scope::numberBody() {
  std::uint32_t values = 0;
  std::uint32_t blocks = 0;
  for (const Inst* block : body_->function->definition->children()) {
    numbers_[block->id()] = blocks++;
    for (const Inst* inst : block->children()) numbers_[inst->id()] = values++;
  }
  body_->slots.resize(values);
  body_->labels.resize(blocks);
}

void Scope::startInstruction(const Inst& inst) {
  emitter_.setOrigin(inst);
  outerValues_.clear();
  outerDepth_ = 0;
}

const Type& Scope::typeOf(const Inst& value) {
  const Type* type = statics_.typeOfValue(value, environment_);
  if (type == nullptr) throw AlwaysTraps{TrapCause::MissingValue};
  return *type;
}

Slot Scope::operand(const Inst& value) {
  if (!isRuntimeValue(value)) {
    const Static* known = statics_.evaluate(value, environment_);
    if (known == nullptr) throw AlwaysTraps{TrapCause::MissingValue};
    return outerValue(*known);
  }
  const Slot slot = slotOf(value);
  if (slot.type != nullptr) return slot;
  const Slot result = emitter_.fresh(typeOf(value));
  emitter_.emit(
      {.action = Action::Unbox, .to = result.at, .a = slot.at, .c = result.type->leafCount});
  return result;
}

/// A constant has cells of its own. Anything else outside a function is worked out at each use.
Slot Scope::outerValue(const Static& value) {
  if (value.index < constants_.size() && constants_[value.index].isConstant) {
    return constants_[value.index];
  }
  if (const auto known = outerValues_.find(value.index); known != outerValues_.end()) {
    return known->second;
  }
  if (++outerDepth_ > kMaxOuterDepth) throw ir::Unsupported("a constant nests too deeply");
  const Environment outer = std::exchange(environment_, value.environment);
  const Slot slot = translateOuterValue(*this, value);
  environment_ = outer;
  --outerDepth_;
  if (!slot.isConstant) return outerValues_[value.index] = slot;
  if (value.index >= constants_.size()) constants_.resize(2 * std::size_t{value.index} + 32);
  return constants_[value.index] = slot;
}

Slot Scope::reserve(const Inst& value) {
  if (!statics_.runtimeValues(*value.storedType()).empty()) return {.at = emitter_.allocate(1)};
  return emitter_.fresh(typeOf(value));
}

void Scope::assign(const Slot& destination, Slot value) {
  if (value.matrix != MatrixLayout{}) {
    throw ir::Unsupported("a pointer to a matrix in a buffer that depends on a run-time table");
  }
  if (destination.type != nullptr) {
    emitter_.copy(destination.at, retyped(value, *destination.type));
    return;
  }
  const Slot box = emitter_.constant(*value.type, joinHalves(value.at, value.type->leafCount));
  emitter_.emit({.action = Action::Move, .to = destination.at, .a = box.at});
}

} // namespace passproof::oracle
