#include "passproof/oracle/interpreter/translator.h"

#include <algorithm>
#include <utility>

#include "passproof/ir/watch.h"

namespace passproof::oracle {
namespace {

using ir::Inst;
using ir::Op;

constexpr std::uint64_t kMaxCells = 1U << 23U;
constexpr unsigned kMaxOuterDepth = 400;

} // namespace

Translator::Translator(const Inst& entry, Statics& statics, const Interface& interface, Code& code)
    : statics_(statics), interface_(interface), code_(code), numbers_(entry.module().idBound()) {
  const std::size_t guess = 2 * numbers_.size();
  code_.steps.reserve(guess);
  code_.origins.reserve(guess);
  code_.cells.reserve(guess);
  // Routine 0 stands for none.
  code_.routines.emplace_back();
  bodies_.emplace_back();
  guarded(entry, [&] { translateStart(entry); });
}

/// Does `action` for an instruction, and returns whether control can get past that.
template <typename Translate> bool Translator::guarded(const Inst& inst, Translate action) {
  origin_ = &inst;
  outerValues_.clear();
  outerDepth_ = 0;
  try {
    action();
    return true;
  } catch (const AlwaysTraps& trap) {
    emit({.action = Action::Trap, .a = static_cast<std::uint32_t>(trap.cause)});
  } catch (const ir::Unsupported& refusal) {
    code_.refusals.push_back(refusal);
    emit({.action = Action::Refuse, .a = static_cast<std::uint32_t>(code_.refusals.size() - 1)});
  }
  return false;
}

void Translator::translateStart(const Inst& entry) {
  for (const Port& port : interface_.ports) {
    if (port.kind != Port::Kind::Spec) continue;
    for (const Inst* spec : port.values) {
      const Slot cells = fresh(typeOf(*spec));
      inputs_.push_back(
          {.port = &port, .type = cells.type, .at = cells.at, .isGiven = allocate(1)});
    }
  }
  for (const Inst* child : entry.module().root()->children()) {
    if (child->is(Op::Global) && child->isUsed()) initialize(*child);
  }
  placeResults();
  origin_ = &entry;
  std::vector<Slot> arguments;
  for (const Inst* parameter : entry.params()) {
    arguments.push_back(fresh(typeOf(*parameter)));
    const Port* port = interface_.find("arg." + std::to_string(arguments.size() - 1));
    inputs_.push_back({.port = port, .type = arguments.back().type, .at = arguments.back().at});
  }
  result_ = call(*statics_.evaluate(entry, nullptr), arguments, *interface_.result).at;
  emit({.action = Action::Halt});
}

void Translator::initialize(const Inst& global) {
  origin_ = &global;
  const Type& type = typeOf(global);
  if (ir::isBuffer(type.space)) return;
  const std::uint32_t at = lowHalf(code_.cells[operand(global).at].bits);
  const Port* port = interface_.find(keyOf(global));
  if (port != nullptr && std::ranges::count(port->values, &global) != 0) {
    inputs_.push_back({.port = port, .type = type.element, .at = at});
  } else if (global.operandCount() != 0) {
    copy(at, retyped(operand(global, 0), *type.element));
  } else {
    undefine({.at = at, .type = type.element}, at);
  }
}

std::uint32_t Translator::allocate(std::uint64_t count) {
  // One spare cell, so that even a value without leaves has a valid place.
  const std::size_t at = code_.cells.size();
  if (at + count > kMaxCells) throw ir::Unsupported("values that take over 8 million scalars");
  code_.cells.resize(at + std::max<std::uint64_t>(count, 1));
  return static_cast<std::uint32_t>(at);
}

std::uint32_t Translator::routineFor(const Static& function, std::vector<MatrixLayout> matrices) {
  std::vector<std::uint32_t>& variants = routines_[function.index];
  for (const std::uint32_t routine : variants) {
    if (bodies_[routine].matrices == matrices) return routine;
  }
  variants.push_back(static_cast<std::uint32_t>(code_.routines.size()));
  code_.routines.emplace_back();
  bodies_.push_back({.function = &function, .matrices = std::move(matrices)});
  return variants.back();
}

std::uint32_t Translator::makeTwin(std::uint32_t routine) {
  code_.routines.emplace_back();
  bodies_.push_back({.function = bodies_[routine].function, .matrices = bodies_[routine].matrices});
  return static_cast<std::uint32_t>(code_.routines.size() - 1);
}

void Translator::number(const Inst& func) {
  std::uint32_t values = 0;
  std::uint32_t blocks = 0;
  for (const Inst* block : func.children()) {
    numbers_[block->id()] = blocks++;
    for (const Inst* inst : block->children()) numbers_[inst->id()] = values++;
  }
  body_->slots.resize(values);
  body_->labels.resize(blocks);
}

void Translator::translateRoutine(std::uint32_t routine) {
  body_ = &bodies_[routine];
  const Inst& func = *body_->function->definition;
  environment_ = body_->function->environment;
  code_.routines[routine].entry = static_cast<std::uint32_t>(code_.steps.size());
  guarded(func, [&] {
    if (func.firstChild() == nullptr) throw ir::Unsupported("a function without a body");
    number(func);
    std::uint32_t leaves = 0;
    for (const Inst* parameter : func.params()) leaves += typeOf(*parameter).leafCount;
    std::uint32_t at = code_.routines[routine].parameters = allocate(leaves);
    auto matrix = body_->matrices.begin();
    for (const Inst* parameter : func.params()) {
      slotOf(*parameter) = {.at = at, .type = &typeOf(*parameter), .matrix = *matrix++};
      at += typeOf(*parameter).leafCount;
    }
    reach(*func.firstChild());
  });
  translateReachedBlocks();
}

bool Translator::translateInstruction(const Inst& inst) {
  ir::Watch::count();
  environment_ = body_->function->environment;
  return guarded(inst, [&] {
    if (const Inst* runtimeValue = firstUnbound(inst)) {
      if (inst.storedType() != nullptr) slotOf(inst) = reserve(inst);
      suspend(inst, *runtimeValue, 0);
    } else if (inst.has(ir::Terminator)) {
      translateTerminator(inst);
    } else {
      slotOf(inst) = translateValue(inst);
    }
  });
}

const Inst* Translator::firstUnbound(const Inst& inst) {
  const auto unboundIn = [this](const Inst* value) -> const Inst* {
    if (value != nullptr && isRuntimeValue(*value)) value = value->storedType();
    if (value == nullptr) return nullptr;
    for (const Inst* runtimeValue : statics_.runtimeValues(*value)) {
      if (!Statics::isBound(environment_, *runtimeValue)) return runtimeValue;
    }
    return nullptr;
  };
  if (!body_->function->definition->hoisted().empty()) {
    if (const Inst* found = unboundIn(&inst)) return found;
    for (const ir::Use& use : inst.operandUses()) {
      if (const Inst* found = unboundIn(use.value())) return found;
    }
  }
  if (!inst.is(Op::Call)) return nullptr;
  const Inst* callee = inst.operand(0);
  return isRuntimeValue(*callee) && !Statics::isBound(environment_, *callee) ? callee : nullptr;
}

/// A `resume` of 0 means the step after this one.
void Translator::suspend(const Inst& inst, const Inst& runtimeValue, std::uint32_t resume) {
  const Slot value = operand(runtimeValue);
  const auto site = static_cast<std::uint32_t>(code_.sites.size());
  const std::uint32_t step = emit({.action = Action::Dispatch, .a = value.at, .b = site});
  code_.sites.push_back({.type = value.type});
  suspended_.push_back(
      {body_, &inst, &runtimeValue, environment_, resume != 0 ? resume : step + 1});
}

std::uint32_t Translator::translateSite(std::uint32_t site, const Static& value) {
  const Suspended suspended = suspended_[site];
  const Inst& inst = *suspended.inst;
  const auto first = static_cast<std::uint32_t>(code_.steps.size());
  body_ = suspended.body;
  guarded(inst, [&] {
    environment_ = statics_.bind(suspended.environment, *suspended.runtimeValue, value);
    if (const Inst* runtimeValue = firstUnbound(inst)) {
      suspend(inst, *runtimeValue, suspended.resume);
    } else if (inst.has(ir::Terminator)) {
      translateTerminator(inst);
    } else {
      const Slot result = translateValue(inst);
      if (inst.storedType() != nullptr) assign(slotOf(inst), result);
      emit({.action = Action::Jump, .to = suspended.resume});
    }
  });
  translateReachedBlocks();
  return first;
}

/// Cells for a value that more than one piece of code will write.
Translator::Slot Translator::reserve(const Inst& value) {
  if (!statics_.runtimeValues(*value.storedType()).empty()) return {.at = allocate(1)};
  return fresh(typeOf(value));
}

void Translator::assign(const Slot& destination, Slot value) {
  if (value.matrix != MatrixLayout{}) {
    throw ir::Unsupported("a pointer to a matrix in a buffer that depends on a run-time table");
  }
  if (destination.type != nullptr) {
    copy(destination.at, retyped(value, *destination.type));
    return;
  }
  const Slot box = constant(*value.type, joinHalves(value.at, value.type->leafCount));
  emit({.action = Action::Move, .to = destination.at, .a = box.at});
}

const Type& Translator::typeOf(const Inst& value) {
  const Type* type = statics_.typeOfValue(value, environment_);
  if (type == nullptr) throw AlwaysTraps{TrapCause::MissingValue};
  return *type;
}

Translator::Slot Translator::operand(const Inst& value) {
  if (!isRuntimeValue(value)) {
    const Static* known = statics_.evaluate(value, environment_);
    if (known == nullptr) throw AlwaysTraps{TrapCause::MissingValue};
    return outerValue(*known);
  }
  const Slot slot = slotOf(value);
  if (slot.type != nullptr) return slot;
  const Slot result = fresh(typeOf(value));
  emit({.action = Action::Unbox, .to = result.at, .a = slot.at, .c = result.type->leafCount});
  return result;
}

/// A constant has cells of its own. Anything else outside a function is worked out at each use.
Translator::Slot Translator::outerValue(const Static& value) {
  if (value.index < constants_.size() && constants_[value.index].isConstant) {
    return constants_[value.index];
  }
  if (const auto known = outerValues_.find(value.index); known != outerValues_.end()) {
    return known->second;
  }
  if (++outerDepth_ > kMaxOuterDepth) throw ir::Unsupported("a constant nests too deeply");
  const Environment outer = std::exchange(environment_, value.environment);
  const Slot slot = makeOuterValue(value);
  environment_ = outer;
  --outerDepth_;
  if (!slot.isConstant) return outerValues_[value.index] = slot;
  if (value.index >= constants_.size()) constants_.resize(2 * std::size_t{value.index} + 32);
  return constants_[value.index] = slot;
}

Translator::Slot Translator::makeOuterValue(const Static& value) {
  const Type* type = statics_.typeOfStatic(value);
  if (type == nullptr) throw AlwaysTraps{TrapCause::MissingValue};
  switch (value.op) {
  case Op::Const: return constant(*type, value.bits);
  case Op::Zero: return {.at = allocate(type->leafCount), .isConstant = true, .type = type};
  case Op::Undef: {
    const Slot slot = fresh(*type);
    undefine(slot, ~value.index);
    return slot;
  }
  case Op::Composite: return construct(*value.definition, *type);
  case Op::Global: return global(value, *type);
  case Op::SpecConst: return specConstant(*value.definition, *type);
  default:
    return ir::has(value.op, ir::Pure) ? translateValue(*value.definition)
                                       : constant(*type, value.index);
  }
}

Translator::Slot Translator::global(const Static& value, const Type& type) {
  if (value.environment != nullptr) throw ir::Unsupported("a global inside a generic");
  if (!ir::isBuffer(type.space)) return constant(type, allocate(type.element->leafCount));
  const std::string key = keyOf(*value.definition);
  std::uint32_t region = 0;
  for (const Port& port : interface_.ports) {
    if (port.key == key) return constant(type, joinHalves(0, region));
    if (port.kind == Port::Kind::Buffer) ++region;
  }
  throw ir::Unsupported("a buffer without a binding");
}

Translator::Slot Translator::specConstant(const Inst& spec, const Type& type) {
  const Slot fallback = retyped(operand(spec, 0), type);
  const Port* port = interface_.find(keyOf(spec));
  if (port == nullptr) return fallback;
  const auto input = std::find_if(inputs_.begin(), inputs_.end(), [&](const InputCells& cells) {
    return cells.port == port && cells.type == &type;
  });
  PASSPROOF_ASSERT(input != inputs_.end());
  const Slot result = fresh(type);
  emit({.action = Action::Choose,
        .to = result.at,
        .a = input->isGiven,
        .b = input->at,
        .c = fallback.at,
        .d = type.leafCount});
  return result;
}

} // namespace passproof::oracle
