// Translates the instructions that make values.

#include <algorithm>
#include <array>

#include "passproof/ir/math.h"
#include "passproof/oracle/interpreter/translator.h"

namespace passproof::oracle {
namespace {

using ir::Inst;
using ir::Op;

constexpr std::size_t kMaxSteps = 1U << 22U;

std::uint8_t widthOf(const Type& type) {
  return static_cast<std::uint8_t>(type.lane().width);
}

/// A packed leaf is a scalar, or else a table, which takes the two words of its id.
bool isPackedAsId(const Type& leaf) {
  if (!leaf.isScalar() && !leaf.is(Op::TableType)) {
    throw ir::Unsupported("packing a value that holds more than numbers and tables");
  }
  return !leaf.isScalar();
}

} // namespace

std::uint32_t Translator::emit(Step step) {
  if (code_.steps.size() >= kMaxSteps && step.action < Action::Trap) {
    throw ir::Unsupported("code that takes over 4 million steps");
  }
  code_.steps.push_back(step);
  code_.origins.push_back(origin_);
  return static_cast<std::uint32_t>(code_.steps.size() - 1);
}

Translator::Slot Translator::fresh(const Type& type) {
  return {.at = allocate(type.leafCount), .type = &type};
}

Translator::Slot Translator::constant(const Type& type, std::uint64_t bits) {
  const std::uint32_t at = allocate(1);
  code_.cells[at].bits = bits;
  return {.at = at, .isConstant = true, .type = &type};
}

/// The same cells under another type. SSA values never change, so they can share cells.
Translator::Slot Translator::retyped(Slot value, const Type& type) {
  if (value.type->leafCount != type.leafCount) {
    throw ir::Unsupported("a value whose type at run time is not the one declared");
  }
  value.type = &type;
  return value;
}

void Translator::copy(std::uint32_t to, const Slot& value) {
  const std::uint32_t count = value.type->leafCount;
  if (count == 0 || to == value.at) return;
  if (count == 1 && code_.steps.size() > latestLabel_ &&
      code_.steps.back().action == Action::Move) {
    Step& pair = code_.steps.back();
    pair.action = Action::MoveTwo;
    pair.b = to;
    pair.c = value.at;
    return;
  }
  emit({.action = count == 1 ? Action::Move : Action::Copy, .to = to, .a = value.at, .c = count});
}

Translator::Slot Translator::copyOf(const Slot& value) {
  const Slot result = fresh(*value.type);
  copy(result.at, value);
  return result;
}

void Translator::undefine(const Slot& slot, std::uint32_t source) {
  const std::vector<Leaf> leaves = naturalLeaves(*slot.type);
  for (std::uint32_t first = 0, end = 0; first < leaves.size(); first = end) {
    const Type& type = *leaves[first].type;
    while (end < leaves.size() && leaves[end].type == &type) ++end;
    emit({.action = Action::Undefine,
          .width = widthOf(type),
          .to = slot.at + first,
          .a = type.is(Op::AnyType) ? 1U : 0U,
          .b = first,
          .c = end - first,
          .d = source});
  }
}

Translator::Slot Translator::relax(const Slot& value) {
  if (!value.type->isPlain) return value;
  const Slot result = fresh(*value.type);
  std::uint32_t index = 0;
  for (const Leaf& leaf : naturalLeaves(*value.type)) {
    const Action relaxation =
        leaf.type->is(Op::FloatType) ? Action::RelaxFloat : Action::RelaxInteger;
    emit({.action = leaf.type->width > 16 ? relaxation : Action::Move,
          .width = widthOf(*leaf.type),
          .resultWidth = widthOf(*leaf.type),
          .to = result.at + index,
          .a = value.at + index});
    ++index;
  }
  return result;
}

Translator::Slot Translator::translateValue(const Inst& inst) {
  if (inst.is(Op::Store)) {
    store(inst);
    return {};
  }
  if (ir::info(inst.op()).typing == ir::Typing::External) return translateExternal(inst);
  const Type& type = typeOf(inst);
  const Slot result = ir::isLanewise(inst.op()) ? lanewise(inst, type) : translateOther(inst, type);
  return inst.has(ir::Relaxed) ? relax(result) : result;
}

Translator::Slot Translator::translateOther(const Inst& inst, const Type& type) {
  const auto unary = [&](Action action) {
    const Slot value = operand(inst, 0);
    const Slot result = fresh(type);
    emit({.action = action, .to = result.at, .a = value.at, .c = type.leafCount});
    return result;
  };
  switch (inst.op()) {
  case Op::Bitcast: return bitcast(operand(inst, 0), type);
  case Op::Select: return select(inst, type);
  case Op::Construct: return construct(inst, type);
  case Op::Splat: return splat(operand(inst, 0), type);
  case Op::Extract: return extract(inst, type);
  case Op::Insert: return insert(inst);
  case Op::Relayout: return retyped(operand(inst, 0), type);
  case Op::Unsize: {
    const Slot array = operand(inst, 0);
    return constant(type, joinHalves(array.at, array.type->count));
  }
  case Op::Length: return length(operand(inst, 0), type);
  case Op::MakeAny: {
    const Slot value = operand(inst, 0);
    const Slot table = operand(inst, 1);
    const Slot result = fresh(type);
    emit({.action = Action::Wrap,
          .to = result.at,
          .a = value.at,
          .b = table.at,
          .c = value.type->leafCount,
          .d = value.type->identity->index});
    return result;
  }
  case Op::ValueOf: return unary(Action::Unwrap);
  case Op::HasValue: return unary(Action::HasValue);
  case Op::SameType: return lanewise(inst, type);
  case Op::AssumeType: {
    const Slot value = operand(inst, 0);
    if (value.type != &type) throw AlwaysTraps{TrapCause::WrongType};
    return value;
  }
  case Op::Pack: {
    const Slot value = operand(inst, 0);
    if (value.type->naturalSize > type.naturalSize) throw AlwaysTraps{TrapCause::SmallPayload};
    const Slot result = fresh(type);
    undefine(result, result.at);
    pack(value, result.at);
    return result;
  }
  case Op::Unpack: {
    const Slot payload = operand(inst, 0);
    if (type.naturalSize > payload.type->naturalSize) throw AlwaysTraps{TrapCause::SmallPayload};
    return unpack(payload.at, type);
  }
  case Op::Var: return variable(inst, type);
  case Op::Address: {
    const Slot base = operand(inst, 0);
    Slot pointer = walk(inst, 1, {base.at, base.isConstant, base.type->element, base.matrix},
                        ir::isBuffer(base.type->space));
    pointer.type = &type;
    return pointer;
  }
  case Op::Load: return load(inst, type);
  case Op::Call: return call(inst, type);
  default:
    throw ir::Unsupported("`" + std::string(ir::info(inst.op()).text) + "` inside a function");
  }
}

Translator::Slot Translator::lanewise(const Inst& inst, const Type& type) {
  const std::size_t first = inst.is(Op::Math) ? 1 : 0;
  const std::size_t arity = inst.operandCount() - first;
  std::array<Slot, 4> in{};
  for (std::size_t index = 0; index < arity; ++index) {
    const Slot value = operand(inst, first + index);
    in.at(index) = inst.has(ir::Relaxed) ? relax(value) : value;
  }
  const Slot result = fresh(type);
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
    emit(step);
  }
  return result;
}

Translator::Slot Translator::select(const Inst& inst, const Type& type) {
  const Slot condition = operand(inst, 0);
  const Slot ifTrue = retyped(operand(inst, 1), type);
  const Slot ifFalse = retyped(operand(inst, 2), type);
  const Slot result = fresh(type);
  const std::uint32_t lanes = condition.type->leafCount;
  for (std::uint32_t lane = 0; lane < lanes; ++lane) {
    emit({.action = Action::Choose,
          .to = result.at + lane,
          .a = condition.at + lane,
          .b = ifTrue.at + lane,
          .c = ifFalse.at + lane,
          .d = type.leafCount / lanes});
  }
  return result;
}

Translator::Slot Translator::construct(const Inst& inst, const Type& type) {
  if (inst.operandCount() != type.count) {
    throw ir::Unsupported("a composite whose length at run time is not its number of operands");
  }
  Slot result = fresh(type);
  result.isConstant = true;
  for (std::uint32_t index = 0; index < type.count; ++index) {
    const Slot member = retyped(operand(inst, index), type.member(index));
    const std::uint32_t to = result.at + type.firstLeafOf(index);
    if (member.isConstant) {
      std::copy_n(code_.cells.begin() + member.at, member.type->leafCount,
                  code_.cells.begin() + to);
    } else {
      copy(to, member);
      result.isConstant = false;
    }
  }
  return result;
}

Translator::Slot Translator::splat(const Slot& element, const Type& type) {
  const Slot result = fresh(type);
  emit({.action = Action::Repeat,
        .to = result.at,
        .a = retyped(element, *type.element).at,
        .c = type.element->leafCount,
        .d = type.count});
  return result;
}

Translator::Slot Translator::bitcast(const Slot& value, const Type& type) {
  if (value.type->leafCount == type.leafCount) return retyped(value, type);
  const std::uint32_t words = allocate((type.naturalSize + 3) / 4);
  // Bytes that an earlier run left beside a narrow value must not cast doubt on it.
  for (std::uint32_t word = 0; widthOf(*value.type) < 32 && word * 4 < type.naturalSize; ++word) {
    emit({.action = Action::Move, .to = words + word, .a = constant(type, 0).at});
  }
  pack(value, words);
  return unpack(words, type);
}

void Translator::pack(const Slot& value, std::uint32_t words) {
  const auto deposit = [&](std::uint32_t from, std::uint8_t width, std::uint32_t offset) {
    emit({.action = Action::Deposit, .width = width, .to = words, .a = from, .b = offset});
  };
  std::uint32_t from = value.at;
  for (const Leaf& leaf : naturalLeaves(*value.type)) {
    if (isPackedAsId(*leaf.type)) {
      const std::uint32_t id = allocate(2);
      emit({.action = Action::IdOfTable, .to = id, .a = from});
      deposit(id, 32, leaf.offset);
      deposit(id + 1, 32, leaf.offset + 4);
    } else {
      deposit(from, widthOf(*leaf.type), leaf.offset);
    }
    ++from;
  }
}

Translator::Slot Translator::unpack(std::uint32_t words, const Type& type) {
  const Slot result = fresh(type);
  std::uint32_t to = result.at;
  for (const Leaf& leaf : naturalLeaves(type)) {
    if (isPackedAsId(*leaf.type)) {
      emit({.action = Action::TableWithId,
            .to = to,
            .a = words + leaf.offset / 4,
            .d = leaf.type->identity->operands[0]->index});
    } else {
      emit({.action = Action::Fetch,
            .width = widthOf(*leaf.type),
            .to = to,
            .a = words,
            .b = leaf.offset});
    }
    ++to;
  }
  return result;
}

} // namespace passproof::oracle
