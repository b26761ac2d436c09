// Transformations of one value or one operand.

#include <algorithm>

#include "passproof/fuzz/languages/ir/edits/transformations.h"
#include "passproof/ir/analysis/dominators.h"
#include "passproof/ir/builder.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"

namespace passproof::fuzz::ir_edits {
namespace {

using ir::Inst;
using ir::Op;

/// A computed value or a parameter, with something that uses it.
bool isReplaceable(const Inst& inst) {
  const bool isComputed = inst.has(ir::Pure) || inst.is(Op::Var) || inst.is(Op::Load) ||
                          inst.is(Op::Call) || inst.is(Op::Global) || inst.is(Op::SpecConst) ||
                          ir::info(inst.op()).typing == ir::Typing::External;
  return (isComputed || inst.is(Op::Param)) && inst.type() != nullptr && inst.isUsed();
}

void substitute(Inst& value, Inst* replacement) {
  value.module().replaceUses(&value, replacement);
  if (!value.is(Op::Param)) value.module().erase(&value);
}

bool isNumber(const Inst& value) {
  return canBeConstant(value) && ir::bitWidth(value.type()) != 0;
}

Inst* oneOf(Inst* type) {
  return ir::isFloatLike(type) ? ir::floatConst(type, 1) : ir::literal(type, 1);
}

void eraseInst(Inst& inst, std::size_t /*choice*/) {
  inst.module().erase(&inst);
}

void zeroValue(Inst& value, std::size_t /*choice*/) {
  if (!value.is(Op::Address)) return substitute(value, zeroOf(value.type()));
  Inst* pointee = ir::pointeeOf(value.type());
  substitute(value, ir::Builder(ir::before(&value)).var(pointee, zeroOf(pointee)));
}

/// Buffers stay apart, so that a program keeps reading its input and writing its output.
bool mayStandIn(const Inst& other, const Inst& value) {
  if (other.storedType() != value.storedType()) return false;
  if (!value.is(Op::Address) || !ir::isBuffer(ir::spaceOf(value.type()))) return true;
  return other.is(Op::Address) && other.operand(0) == value.operand(0);
}

/// What `value` is computed from, nearest first, where that has its type. For a load, that includes
/// what is stored at the same place.
std::vector<Inst*> sourcesOf(const Inst& value) {
  constexpr std::size_t kMostSources = 4;
  constexpr std::size_t kMostVisits = 32;
  std::vector<const Inst*> users = {&value};
  std::vector<Inst*> sources;
  const auto visit = [&](Inst* operand) {
    if (std::find(users.begin(), users.end(), operand) != users.end()) return;
    users.push_back(operand);
    if (mayStandIn(*operand, value) && sources.size() < kMostSources &&
        !operand->has(ir::Hoistable)) {
      sources.push_back(operand);
    }
  };
  for (std::size_t index = 0; index < std::min(users.size(), kMostVisits); ++index) {
    const Inst* user = users[index];
    if (user->has(ir::Hoistable)) continue;
    for (Inst* earlier = user->previous(); user->is(Op::Load) && earlier != nullptr;
         earlier = earlier->previous()) {
      if (!earlier->is(Op::Store) || earlier->operand(0) != user->operand(0)) continue;
      visit(earlier->operand(1));
      break;
    }
    for (Inst* operand : user->operands()) visit(operand);
  }
  return sources;
}

/// The nearest and the furthest values of its type that dominate it.
std::vector<Inst*> likeValuesBefore(Inst& value) {
  constexpr std::size_t kNearest = 3;
  constexpr std::size_t kFurthest = 2;
  if (!value.parent()->is(Op::Block)) return {};
  const ir::Dominators dominators(*value.parent()->parent());
  std::vector<Inst*> found;
  Inst* last = value.previous();
  for (const Inst* block = value.parent(); block != nullptr && dominators.isReachable(block);) {
    for (; last != nullptr; last = last->previous()) {
      if (mayStandIn(*last, value)) found.push_back(last);
    }
    block = dominators.immediate(block);
    if (block != nullptr) last = block->lastChild();
  }
  if (found.size() > kNearest + kFurthest) {
    found.erase(found.begin() + kNearest, found.end() - kFurthest);
  }
  return found;
}

std::size_t operandsOffered(Inst& inst) {
  const bool holdsValues = inst.parent()->is(Op::Block) || inst.has(ir::Pure) ||
                           inst.is(Op::Entry) || inst.is(Op::Global) || inst.is(Op::SpecConst);
  return holdsValues ? inst.operandCount() : 0;
}

bool isPlainable(const Inst& inst) {
  const ir::Typing typing = ir::info(inst.op()).typing;
  const bool isInteger = typing == ir::Typing::Int || typing == ir::Typing::Logic;
  return isInteger && inst.operandCount() == 2 && !inst.is(Op::Add) && ir::isIntLike(inst.type());
}

} // namespace

Inst* zeroOf(Inst* type) {
  return ir::isScalar(type) ? ir::literal(type, 0) : ir::zeroConst(type);
}

bool canBeConstant(const Inst& value) {
  Inst* type = value.type();
  if (type == nullptr) return false;
  switch (ir::resolve(type)->op()) {
  case Op::TypeKind:
  case Op::GenericKind:
  case Op::VoidType:
  case Op::PtrType:
  case Op::FuncType:
  case Op::TableType:
  case Op::UnsizedType: return false;
  default: return true;
  }
}

const Transformation kDeleteUnused = {
    .offers = [](Inst& inst) -> std::size_t {
      const bool isPart = inst.is(Op::Block) || inst.is(Op::Param) || inst.is(Op::Key) ||
                          inst.is(Op::Field) || inst.is(Op::Requirement) || inst.is(Op::Entry);
      return isPart || inst.has(ir::NoResult) || isRoot(inst) || inst.isUsed() ? 0 : 1;
    },
    .apply = eraseInst,
    .inBulk = true};

/// Stores, barriers and the like.
const Transformation kDeleteEffect = {
    .offers = [](Inst& inst) -> std::size_t {
      return inst.is(Op::Store) || (inst.has(ir::IsEffect) && inst.has(ir::NoResult)) ? 1 : 0;
    },
    .apply = eraseInst,
    .inBulk = true};

const Transformation kZeroCall = {.offers = [](Inst& inst) -> std::size_t {
                                    return inst.is(Op::Call) && canBeConstant(inst) ? 1 : 0;
                                  },
                                  .apply = zeroValue,
                                  .inBulk = true};

/// An address into a local becomes a local of its own.
const Transformation kZeroValue = {
    .offers = [](Inst& inst) -> std::size_t {
      if (!isReplaceable(inst)) return 0;
      const bool isLocal = inst.is(Op::Address) && ir::spaceOf(inst.type()) == ir::Space::Function;
      return isLocal || canBeConstant(inst) ? 1 : 0;
    },
    .apply = zeroValue,
    .inBulk = true};

const Transformation kOneValue = {
    .offers = [](Inst& inst) -> std::size_t {
      return isReplaceable(inst) && isNumber(inst) ? 1 : 0;
    },
    .apply = [](Inst& inst, std::size_t) { substitute(inst, oneOf(inst.type())); }};

const Transformation kForwardOperand = {
    .offers = [](Inst& inst) { return isReplaceable(inst) ? sourcesOf(inst).size() : 0; },
    .apply = [](Inst& inst, std::size_t choice) { substitute(inst, sourcesOf(inst)[choice]); }};

const Transformation kReuseValue = {
    .offers = [](Inst& inst) { return isReplaceable(inst) ? likeValuesBefore(inst).size() : 0; },
    .apply = [](Inst& inst,
                std::size_t choice) { substitute(inst, likeValuesBefore(inst)[choice]); }};

/// A lookup in a known table becomes the entry.
const Transformation kZeroOperand = {.offers = operandsOffered,
                                     .apply =
                                         [](Inst& inst, std::size_t index) {
                                           Inst* operand = inst.operand(index);
                                           if (canBeConstant(*operand)) {
                                             inst.setOperand(index, zeroOf(operand->type()));
                                           } else if (operand->is(Op::Lookup)) {
                                             inst.setOperand(index, ir::resolve(operand));
                                           }
                                         },
                                     .inBulk = true};

const Transformation kOneOperand = {.offers = operandsOffered,
                                    .apply = [](Inst& inst, std::size_t index) {
                                      const Inst* operand = inst.operand(index);
                                      if (isNumber(*operand))
                                        inst.setOperand(index, oneOf(operand->type()));
                                    }};

/// What is left that is not an `add` is then part of the fault.
const Transformation kPlainOperation = {
    .offers = [](Inst& inst) -> std::size_t { return isPlainable(inst) ? 1 : 0; },
    .apply =
        [](Inst& inst, std::size_t) {
          substitute(inst,
                     ir::Builder(ir::before(&inst)).emit(Op::Add, inst.type(), inst.operands()));
        }};

} // namespace passproof::fuzz::ir_edits
