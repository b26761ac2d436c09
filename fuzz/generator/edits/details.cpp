#include <algorithm>

#include "passproof/fuzz/generator/edits/edits.h"
#include "passproof/fuzz/generator/program.h"
#include "passproof/ir/analysis/dominators.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/control.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/outside/sharing.h"
#include "passproof/ir/scalar.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"

namespace passproof::fuzz::edits {
namespace {

using ir::Inst;
using ir::Op;

/// All that `user` can name and that has a value before it runs, with constants and expressions.
std::vector<Inst*> visibleFrom(const Inst& user) {
  std::vector<Inst*> values;
  const Inst* block = user.parent();
  if (block->is(Op::Block)) {
    for (Inst* inst = user.previous(); inst != nullptr; inst = inst->previous())
      values.push_back(inst);
    const ir::Dominators dominators(*user.scope());
    while (dominators.isReachable(block) && (block = dominators.immediate(block)) != nullptr) {
      for (Inst* inst : block->children()) values.push_back(inst);
    }
  }
  for (const Inst* scope = user.is(Op::Generic) ? &user : user.scope(); scope != nullptr;
       scope = scope->scope()) {
    for (Inst* inst : scope->children()) values.push_back(inst);
    for (Inst* inst : scope->hoisted()) values.push_back(inst);
  }
  return values;
}

Inst* nearbyLiteral(ByteSource& source, const Inst& literal) {
  Inst* type = literal.type();
  const std::uint64_t bits = literal.bits();
  const unsigned width = ir::bitWidth(type);
  if (width == 1) return ir::literal(type, bits ^ 1U);
  if (bits == 0 && source.percent(20)) return ir::zeroConst(type);
  if (source.percent(4)) return ir::undefConst(type);
  if (source.percent(25)) return ir::literal(type, generator::boundaryBits(source, width));
  return ir::literal(type, source.pick({bits + 1, bits - 1, bits + 1, bits - 1, bits * 2, 0 - bits,
                                        bits ^ ir::signBit(width), width - bits}));
}

/// The keys beside this one, in the structs and interfaces that have it.
std::vector<Inst*> siblingKeys(const Inst& key) {
  std::vector<Inst*> keys;
  for (const Inst* member : key.users()) {
    if (!member->is(Op::Field) && !member->is(Op::Requirement)) continue;
    for (const Inst* other : member->parent()->body()) {
      if (other != member && other->operand(1) == member->operand(1))
        keys.push_back(other->operand(0));
    }
  }
  return keys;
}

/// Something that could be taken for `value`: another of its type, or itself with one part changed.
/// Null if there is none.
Inst* nearMiss(Site& site, const Inst& user, Inst* value) {
  ByteSource& source = site.source;
  if (value->is(Op::String)) return nullptr;
  if (value->is(Op::Const) && source.percent(65)) return nearbyLiteral(source, *value);
  if (value->has(ir::Hoistable) && !value->has(ir::IsType) && value->operandCount() > 0 &&
      source.percent(70)) {
    std::vector<Inst*> parts = value->operands();
    Inst*& part = parts[source.below(parts.size())];
    part = nearMiss(site, user, part);
    return part != nullptr ? site.module.intern(value->op(), parts, value->storedType()) : nullptr;
  }
  std::vector<Inst*> others = value->is(Op::Key) ? siblingKeys(*value) : visibleFrom(user);
  std::erase_if(others, [&](const Inst* other) {
    if (other == value || value->is(Op::Key)) return other == value;
    if (value->is(Op::Block) || value->is(Op::Generic)) return other->op() != value->op();
    return other->is(Op::Generic) || other->is(Op::String) ||
           !ir::sameType(other->type(), value->type());
  });
  return others.empty() ? nullptr : source.pick(others);
}

bool hasEditableOperands(const Inst& inst) {
  return inst.operandCount() > 0 && !inst.is(Op::Field) && !inst.is(Op::Requirement);
}

void toggle(Inst* owner, Op op, ir::InstSpan operands = {}) {
  if (Inst* decoration = owner->decoration(op)) {
    owner->module().erase(decoration);
  } else {
    owner->decorate(op, operands);
  }
}

void redecorateBuffer(Site& site, Inst* buffer) {
  const Inst* other = site.pick(
      [&](const Inst& inst) { return &inst != buffer && inst.decoration(Op::Binding) != nullptr; });
  if (other != nullptr && site.source.percent(50)) {
    buffer->decoration(Op::Binding)->setOperands(other->decoration(Op::Binding)->operands());
  } else {
    toggle(buffer, site.source.percent(70) ? Op::Aliased : Op::ReadOnly);
  }
}

bool isSharedAccess(const Inst& inst) {
  if (!inst.is(Op::Load) && !inst.is(Op::Store)) return false;
  const ir::Space space = ir::spaceOf(inst.operand(0)->type());
  return space == ir::Space::Storage || space == ir::Space::Workgroup;
}

} // namespace

bool replaceOperand(Site& site) {
  Inst* user = site.pick(hasEditableOperands);
  if (user == nullptr) return false;
  const std::size_t index = user->is(Op::Entry) ? 1 : site.source.below(user->operandCount());
  Inst* other = nearMiss(site, *user, user->operand(index));
  if (other == nullptr || other == user) return false;
  user->setOperand(index, other);
  return true;
}

bool swapOperands(Site& site) {
  const auto partnerOf = [](const Inst& inst, std::size_t index) {
    Inst* value = inst.operand(index);
    for (std::size_t other = 0; other < inst.operandCount(); ++other) {
      const Inst* candidate = inst.operand(other);
      const bool areEdges = value->is(Op::Block) && candidate->is(Op::Block) &&
                            ir::isEdge(inst.operandUses()[index]) &&
                            ir::isEdge(inst.operandUses()[other]);
      if (candidate != value && (areEdges || ir::sameType(candidate->type(), value->type())))
        return other;
    }
    return index;
  };
  Inst* user = site.pick(
      [](const Inst& inst) { return hasEditableOperands(inst) && inst.operandCount() > 1; });
  if (user == nullptr) return false;
  const std::size_t first = site.source.below(user->operandCount());
  const std::size_t second = partnerOf(*user, first);
  Inst* moved = user->operand(first);
  user->setOperand(first, user->operand(second));
  user->setOperand(second, moved);
  return first != second;
}

bool changeOpcode(Site& site) {
  Inst* old = site.pick([](const Inst& inst) { return ir::isLanewise(inst.op()); });
  if (old == nullptr) return false;
  const auto classOf = [](Op op) {
    const ir::Typing typing = ir::info(op).typing;
    if (typing <= ir::Typing::Shift) return ir::Typing::Int;
    return typing == ir::Typing::Equality ? ir::Typing::IntCompare : typing;
  };
  std::vector<Op> ops;
  for (const ir::OpInfo& row : ir::allOps()) {
    if (row.op != old->op() && classOf(row.op) == classOf(old->op()) &&
        row.minOperands == old->operandCount()) {
      // The table lists kindred operations together.
      const bool isNear = std::abs(static_cast<int>(row.op) - static_cast<int>(old->op())) <= 2;
      ops.insert(ops.end(), isNear ? 4 : 1, row.op);
    }
  }
  if (ops.empty()) return false;
  Inst* changed =
      site.module.create(ir::before(old), site.source.pick(ops), old->type(), old->operands());
  changed->setName(old->name());
  site.module.replace(old, changed);
  return true;
}

bool changeSignedness(Site& site) {
  Inst* value = site.pick(
      [](const Inst& inst) { return ir::isLanewise(inst.op()) && ir::isIntLike(inst.type()); });
  if (value == nullptr) return false;
  Inst* type = value->type();
  Inst* back = site.module.create(ir::after(value), Op::Bitcast, type, {nullptr});
  site.module.replaceUses(value, back);
  back->setOperand(0, value);
  value->setType(
      ir::withLanesOf(ir::intType(site.module, ir::bitWidth(type), !ir::isSigned(type)), type));
  return true;
}

bool toggleFlag(Site& site) {
  const auto isAccess = [](const Inst& inst) { return inst.is(Op::Load) || inst.is(Op::Store); };
  const auto isFloat = [](const Inst& inst) {
    return ir::isLanewise(inst.op()) && ir::isFloatLike(inst.operands().back()->type());
  };
  Inst* inst =
      site.pick([&](const Inst& it) { return isAccess(it) || isFloat(it) || it.has(ir::MayWrap); });
  if (inst == nullptr) return false;
  ir::Flag flag = ir::Volatile;
  if (inst->has(ir::MayWrap)) flag = site.source.pick({ir::NoSignedWrap, ir::NoUnsignedWrap});
  if (isFloat(*inst)) {
    flag = site.source.pick(
        {ir::Inexact, ir::FlushDenorms, ir::Reassociate, ir::NoSpecials, ir::Relaxed});
  }
  inst->setFlags(inst->flags() ^ flag);
  return true;
}

bool toggleDecoration(Site& site) {
  const bool wantsAccess = site.source.percent(15);
  Inst* owner = site.pick([&](const Inst& inst) {
    if (wantsAccess) return isSharedAccess(inst);
    const bool isErased = inst.is(Op::Table) && inst.type()->operand(1)->is(Op::VoidType);
    return inst.is(Op::Func) || inst.is(Op::Loop) || isErased ||
           inst.decoration(Op::Binding) != nullptr;
  });
  if (owner == nullptr) return false;
  ByteSource& source = site.source;
  if (owner->is(Op::Func)) {
    toggle(owner, source.percent(50) ? Op::NoInline : Op::Export);
  } else if (owner->is(Op::Loop)) {
    toggle(owner, Op::Unroll);
  } else if (owner->is(Op::Table)) {
    toggle(owner, Op::SequentialId,
           {ir::u32Const(site.module, source.pick({0U, 1U, 2U, 5U, ~0U}))});
  } else if (owner->is(Op::Global)) {
    redecorateBuffer(site, owner);
  } else if (Inst* sharing = owner->decoration(Op::Sharing)) {
    site.module.erase(sharing);
  } else {
    ir::outside::setSharing(owner, ir::outside::Sharing::Device);
  }
  return true;
}

bool changeDetail(Site& site) {
  return site.source.pick({replaceOperand, replaceOperand, replaceOperand, replaceOperand,
                           swapOperands, changeOpcode, changeOpcode, changeSignedness, toggleFlag,
                           toggleDecoration})(site);
}

} // namespace passproof::fuzz::edits
