#include <algorithm>

#include "passproof/fuzz/generator/edits/edits.h"
#include "passproof/fuzz/generator/program.h"
#include "passproof/ir/builder.h"
#include "passproof/ir/clone.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"

namespace passproof::fuzz::edits {
namespace {

using ir::Inst;
using ir::Op;

bool isOperation(const Inst& inst) {
  return ir::info(inst.op()).typing <= ir::Typing::Memory;
}

bool isCopyable(const Inst& inst) {
  if (inst.decoration(Op::EntryPoint) != nullptr) return false;
  return isOperation(inst) || inst.is(Op::Func) || inst.is(Op::Table) || inst.is(Op::Generic) ||
         inst.is(Op::Global);
}

/// Lets some of the users of `original`, and at least one, use `copy`.
void shareUsers(Site& site, Inst* original, Inst* copy) {
  std::vector<Inst*> users = ir::realUsers(*original);
  std::erase_if(users, [&](const Inst* user) { return user->isInside(*original); });
  if (users.empty()) return;
  const Inst* certain = site.source.pick(users);
  ir::Cloner renaming(site.module);
  renaming.map(original, copy);
  for (Inst* user : users) {
    if (user != certain && site.source.percent(70)) continue;
    for (std::size_t index = 0; index < user->operandCount(); ++index) {
      user->setOperand(index, renaming.mapped(user->operand(index)));
    }
    if (user->storedType() != nullptr) user->setType(renaming.mapped(user->storedType()));
  }
}

bool isUsedLocal(const Inst& inst) {
  return inst.parent()->is(Op::Block) && !inst.uses().empty();
}

} // namespace

void interpose(Inst* value, const std::function<Inst*(ir::Builder&)>& make) {
  const std::vector<Inst*> users = value->users();
  ir::Builder builder(value->is(Op::Param) ? ir::atStart(value->parent()) : ir::after(value));
  Inst* result = make(builder);
  for (Inst* user : users) {
    for (std::size_t index = 0; index < user->operandCount() && !user->has(ir::Hoistable);
         ++index) {
      if (user->operand(index) == value) user->setOperand(index, result);
    }
  }
}

bool duplicate(Site& site) {
  // Definitions are few beside instructions, and would hardly ever be picked.
  const bool wantsDefinition = site.source.percent(40);
  Inst* original = site.pick([&](const Inst& inst) {
    return isCopyable(inst) && inst.parent()->is(Op::Block) != wantsDefinition;
  });
  if (original == nullptr) return false;
  Inst* behind = original;
  // An access or a call means something else once others have come in between.
  if (!wantsDefinition && original->uses().empty()) {
    while (!behind->next()->has(ir::Terminator) && site.source.percent(60)) behind = behind->next();
  }
  Inst* copy = ir::Cloner(site.module).clone(*original, ir::after(behind));
  for (const Op unique : {Op::Export, Op::SequentialId}) {
    if (Inst* decoration = copy->decoration(unique)) site.module.erase(decoration);
  }
  if (!wantsDefinition && !original->uses().empty() && ir::isIntLike(original->type())) {
    Inst* both = site.module.create(ir::after(copy), Op::Add, original->type(), {nullptr, copy});
    site.module.replaceUses(original, both);
    both->setOperand(0, original);
  } else {
    shareUsers(site, original, copy);
  }
  Site inside{site.module, site.source, ir::descendants(*copy)};
  inside.insts.push_back(copy);
  if (site.source.percent(75) && !changeDetail(inside)) changeDetail(inside);
  return true;
}

bool stackOperation(Site& site) {
  Inst* value = site.pick([](const Inst& inst) {
    return isUsedLocal(inst) && ir::isLanewise(inst.op()) && inst.operandCount() <= 2 &&
           ir::sameType(inst.type(), inst.operand(0)->type());
  });
  if (value == nullptr) return false;
  std::vector<Inst*> operands = value->operands();
  operands.front() = value;
  if (operands.size() == 2 && site.source.percent(40)) {
    Inst* type = operands.back()->type();
    operands.back() = ir::literal(type, generator::boundaryBits(site.source, ir::bitWidth(type)));
  }
  Site added{site.module, site.source, {}};
  interpose(value, [&](ir::Builder& builder) {
    return added.insts.emplace_back(builder.emit(value->op(), value->type(), operands));
  });
  if (site.source.percent(50)) changeOpcode(added);
  return true;
}

bool reorder(Site& site) {
  const auto isMovable = [](const Inst& inst) {
    const bool isFirstBlock = inst.is(Op::Block) && inst.previous() == nullptr;
    return !inst.is(Op::Param) && !inst.has(ir::Terminator) && !inst.is(Op::Key) && !isFirstBlock;
  };
  Inst* moved = site.pick([&](const Inst& inst) {
    return isMovable(inst) && inst.next() != nullptr && isMovable(*inst.next());
  });
  if (moved == nullptr) return false;
  Inst* behind = moved->next();
  while (behind->next() != nullptr && isMovable(*behind->next()) && site.source.percent(40)) {
    behind = behind->next();
  }
  moved->moveTo(ir::after(behind));
  return true;
}

bool moveOutward(Site& site) {
  Inst* moved = site.pick([](const Inst& inst) {
    if (!isOperation(inst) || !inst.parent()->is(Op::Block)) return false;
    const std::vector<Inst*> operands = ir::realOperands(inst);
    return std::ranges::none_of(operands,
                                [&](const Inst* it) { return it->parent() == inst.parent(); }) &&
           (inst.has(ir::Pure) || inst.parent()->previous() != nullptr);
  });
  if (moved == nullptr) return false;
  Inst* func = moved->scope();
  const bool needsFunc = std::ranges::any_of(ir::realOperands(*moved),
                                             [&](const Inst* it) { return it->isInside(*func); });
  if (moved->has(ir::Pure) && !needsFunc && !moved->is(Op::MakeAny)) {
    moved->moveTo(ir::before(func));
    return true;
  }
  if (moved->parent()->previous() == nullptr) return false;
  moved->moveTo(ir::before(func->firstChild()->lastChild()));
  return true;
}

bool swapEntries(Site& site) {
  Inst* first = site.pick([](const Inst& inst) { return inst.is(Op::Entry); });
  if (first == nullptr) return false;
  Inst* value = first->operand(1);
  Inst* second = site.pick([&](const Inst& inst) {
    return inst.is(Op::Entry) && inst.operand(1) != value &&
           ir::sameType(inst.operand(1)->type(), value->type());
  });
  if (second == nullptr) return false;
  first->setOperand(1, second->operand(1));
  second->setOperand(1, value);
  return true;
}

bool remove(Site& site) {
  const auto standIn = [](const Inst& inst) -> Inst* {
    for (Inst* operand : inst.operands()) {
      if (operand != &inst && ir::sameType(operand->type(), inst.type())) return operand;
    }
    return nullptr;
  };
  Inst* gone = site.pick([&](const Inst& inst) {
    return isOperation(inst) && inst.parent()->is(Op::Block) &&
           (inst.uses().empty() ||
            (standIn(inst) != nullptr && !standIn(inst)->has(ir::Hoistable)));
  });
  if (gone == nullptr) return false;
  if (!gone->uses().empty()) site.module.replaceUses(gone, standIn(*gone));
  site.module.erase(gone);
  return true;
}

} // namespace passproof::fuzz::edits
