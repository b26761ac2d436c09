// Detours through functions, generics and tables.

#include <algorithm>

#include "passproof/fuzz/generator/edits/edits.h"
#include "passproof/ir/clone.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"

namespace passproof::fuzz::edits {
namespace {

using ir::Inst;
using ir::Op;

bool isLocal(const Inst& value) {
  return value.scope()->is(Op::Func);
}

bool canCrossCall(const Inst& value) {
  Inst* type = value.type();
  return type != nullptr && !isLocal(*type) && !type->is(Op::TypeKind) && !value.is(Op::String) &&
         !value.is(Op::Generic) && !ir::isCom(type);
}

bool canMove(const Inst& inst) {
  if (!inst.parent()->is(Op::Block) || inst.is(Op::Param) || inst.has(ir::Terminator)) return false;
  if (inst.type() != nullptr && isLocal(*inst.type())) return false;
  return std::ranges::all_of(inst.operands(), [](const Inst* operand) {
    return !isLocal(*operand) || canCrossCall(*operand);
  });
}

bool canReturn(const Inst& inst) {
  const Inst* type = ir::resolve(inst.type());
  return !type->is(Op::PtrType) && !type->is(Op::FuncType) && !type->is(Op::UnsizedType);
}

/// A few instructions up to `last`, of which only that one is used later.
std::vector<Inst*> runUpTo(Site& site, Inst* last) {
  std::vector<Inst*> run{last};
  const auto isInRun = [&](const Inst* user) { return std::ranges::count(run, user) != 0; };
  for (Inst* inst = last->previous();
       inst != nullptr && canMove(*inst) && std::ranges::all_of(inst->users(), isInRun) &&
       site.source.percent(60);
       inst = inst->previous()) {
    run.insert(run.begin(), inst);
  }
  return run;
}

std::vector<Inst*> argumentsFor(Site& site, const std::vector<Inst*>& run) {
  std::vector<Inst*> arguments;
  for (const Inst* inst : run) {
    for (Inst* operand : inst->operands()) {
      if (std::ranges::count(run, operand) + std::ranges::count(arguments, operand) != 0) continue;
      const bool isOptional = !operand->has(ir::IsConstant) && canCrossCall(*operand);
      if (isLocal(*operand) || (isOptional && site.source.percent(25)))
        arguments.insert(arguments.begin() + site.source.below(arguments.size() + 1), operand);
    }
  }
  return arguments;
}

void outlineRun(Site& site, const std::vector<Inst*>& run) {
  Inst* last = run.back();
  const std::vector<Inst*> arguments = argumentsFor(site, run);
  std::vector<Inst*> types = arguments;
  for (Inst*& type : types) type = type->type();
  const bool returns = last->isUsed();
  Inst* func = ir::makeFunc(ir::before(last->scope()), "part",
                            returns ? last->type() : ir::voidType(site.module), types);
  ir::Cloner cloner(site.module);
  auto argument = arguments.begin();
  for (Inst* param : func->params()) cloner.map(*argument++, param);
  const ir::Place end = ir::atEnd(func->firstChild());
  Inst* copy = cloner.cloneAll(run, end).back();
  ir::Builder(end).ret(returns ? copy : nullptr);
  Inst* call = ir::Builder(ir::before(last)).call(func, arguments);
  if (returns) site.module.replaceUses(last, call);
  site.module.eraseAll(run);
}

bool isOpenTable(const Inst& value) {
  return value.is(Op::Table) && !ir::isCom(value.type());
}

/// The tables and summands that a function mentions.
std::vector<Inst*> knownValuesIn(const Inst& func) {
  std::vector<Inst*> values;
  for (const Inst* inst : ir::descendants(func)) {
    for (Inst* operand : ir::realOperands(*inst)) {
      if (isOpenTable(*operand)) values.insert(values.end(), 3, operand);
    }
    if (!inst->is(Op::Add) && !inst->is(Op::Sub) && !inst->is(Op::Xor)) continue;
    for (Inst* operand : inst->operands()) {
      if (operand->is(Op::Const) && operand->bits() > 4) values.push_back(operand);
    }
  }
  return values;
}

Inst* anotherLike(Site& site, Inst* value) {
  if (value->is(Op::Const)) return ir::literal(value->type(), value->bits() + 1);
  Inst* other = site.pick([&](const Inst& it) {
    return it.is(Op::Table) && &it != value && it.type() == value->type() &&
           it.parent() == value->parent();
  });
  return other != nullptr ? other : value;
}

void generaliseFunction(Site& site, Inst* func) {
  std::vector<Inst*> known = knownValuesIn(*func);
  if (known.empty()) return;
  Inst* generic = ir::makeGeneric(ir::before(func), "general");
  ir::Cloner cloner(site.module);
  std::vector<Inst*> arguments;
  for (std::uint32_t count = site.source.between(1, 4); count > 0 && !known.empty(); --count) {
    Inst* value = arguments.emplace_back(site.source.pick(known));
    cloner.map(value, ir::addParam(generic, value->type()));
    std::erase(known, value);
  }
  generic->setOperand(0, cloner.clone(*func, ir::atEnd(generic)));
  for (Inst* user : func->users()) {
    if (user->has(ir::Hoistable) || user->isInside(*func)) continue;
    for (std::size_t index = 0; index < user->operandCount(); ++index) {
      if (user->operand(index) == func) user->setOperand(index, ir::specialize(generic, arguments));
    }
    Inst*& changed = arguments[site.source.below(arguments.size())];
    changed = anotherLike(site, changed);
  }
}

/// A method of a new interface, whose two tables both hold `callee`.
Inst* asMethod(ir::Builder& builder, Inst* callee) {
  ir::Module& module = builder.module();
  const ir::Place top = ir::atEnd(module.root());
  Inst* key = ir::makeKey(module, "method");
  Inst* interface = ir::makeInterface(top, "Callable");
  ir::addRequirement(interface, key, callee->type());
  std::array<Inst*, 2> tables{};
  for (Inst*& table : tables) {
    table = ir::makeTable(top, "callable", interface, ir::u32Type(module));
    ir::addEntry(table, key, callee);
  }
  return ir::lookup(builder.select(newCondition(builder), tables[0], tables[1]), key);
}

/// A function that calls its last parameter with the others.
Inst* relayFor(Inst* type) {
  std::vector<Inst*> types = ir::paramsOf(type);
  types.push_back(type);
  Inst* relay = ir::makeFunc(ir::atEnd(type->module().root()), "relay", ir::resultOf(type), types);
  std::vector<Inst*> params = relay->params().toVector();
  Inst* callee = params.back();
  params.pop_back();
  ir::Builder builder(ir::atEnd(relay->firstChild()));
  Inst* result = builder.call(callee, params);
  builder.ret(result->type()->is(Op::VoidType) ? nullptr : result);
  return relay;
}

/// The same value, with tables in it chosen between themselves and another.
Inst* withRunTimeTables(Site& site, ir::Builder& builder, Inst* value) {
  if (isOpenTable(*value)) {
    if (site.source.percent(25)) return value;
    Inst* other = anotherLike(site, value);
    if (site.source.percent(70)) return builder.select(newCondition(builder), value, other);
    Inst* all = ir::compositeConst(ir::arrayType(value->type(), 2), {value, other});
    std::vector<Inst*> path{
        builder.compute(Op::And, {newInput(builder), ir::u32Const(site.module, 1)})};
    while (path.size() < 3 && site.source.percent(50)) {
      all = ir::compositeConst(ir::arrayType(all->type(), 1), {all});
      path.insert(path.begin(), ir::u32Const(site.module, 0));
    }
    return builder.extract(all, path);
  }
  if (!value->is(Op::Lookup) && !value->is(Op::Specialize)) return value;
  std::vector<Inst*> parts = value->operands();
  for (Inst*& part : parts) {
    // Nothing lowers a generic over an erased table that is known only at run time.
    const bool isErased = part->is(Op::Table) && part->type()->operand(1)->is(Op::VoidType);
    if (!isErased || value->is(Op::Lookup)) part = withRunTimeTables(site, builder, part);
  }
  return site.module.intern(value->op(), parts);
}

/// An address that nothing accesses may be out of range.
Inst* ignoredLike(Site& site, Inst& call, Inst* argument) {
  if (!argument->is(Op::Address) || !argument->operands().back()->is(Op::Const) ||
      site.source.percent(40))
    return argument;
  std::vector<Inst*> path = argument->operands(1);
  path.back() = ir::u32Const(site.module, 100);
  return ir::Builder(ir::before(&call)).address(argument->operand(0), path);
}

/// Gives a function one more parameter, at any place, which it ignores.
void addParameter(Site& site, Inst* func) {
  const std::vector<Inst*> params = func->params().toVector();
  const std::size_t index = site.source.below(params.size());
  Inst* added = ir::addParam(func->firstChild(), params.back()->type());
  added->moveTo(ir::before(params[index]));
  const bool isWord = isLocal(*added->type()) || site.source.percent(50);
  if (isWord) added->setType(ir::u32Type(site.module));
  ir::updateFuncType(func, ir::resultOf(func->type()));
  for (Inst* call : func->users()) {
    std::vector<Inst*> operands = call->operands();
    operands.insert(operands.begin() + 1 + static_cast<std::ptrdiff_t>(index),
                    isWord ? ir::u32Const(site.module, 1)
                           : ignoredLike(site, *call, operands.back()));
    call->setOperands(operands);
  }
}

/// Moves all that a generic holds into a second one inside it, which takes one more argument.
void nestGeneric(Site& site, Inst* generic) {
  const std::vector<Inst*> members = generic->body().toVector();
  const std::vector<Inst*> instances = generic->users();
  Inst* inner = ir::makeGeneric(ir::atEnd(generic), "inner");
  ir::addParam(inner, ir::u32Type(site.module));
  for (Inst* member : members) member->moveTo(ir::atEnd(inner));
  inner->setOperand(0, generic->operand(0));
  generic->setOperand(0, inner);
  // A hoistable value cannot be replaced by one that is made of it, so a stand-in goes between.
  Inst* standIn = ir::makeGeneric(ir::before(generic), "outer");
  for (Inst* instance : ir::snapshot(instances)) {
    site.module.replaceUses(instance, ir::specialize(ir::specialize(standIn, instance->operands(1)),
                                                     {ir::u32Const(site.module, 1)}));
  }
  site.module.replace(standIn, generic);
}

} // namespace

bool addParameters(Site& site) {
  const std::vector<Inst*> funcs = site.pickMany(3, [](const Inst& inst) {
    return inst.is(Op::Func) && !inst.params().empty() &&
           std::ranges::all_of(inst.users(), [&](const Inst* user) {
             return user->is(Op::Call) && std::ranges::count(user->operands(1), &inst) == 0;
           });
  });
  for (Inst* func : funcs) addParameter(site, func);
  return !funcs.empty();
}

bool nestGenerics(Site& site) {
  const std::vector<Inst*> generics = site.pickMany(2, [](const Inst& inst) {
    return inst.is(Op::Generic) && inst.parent()->is(Op::Module) && inst.isUsed();
  });
  for (Inst* generic : generics) nestGeneric(site, generic);
  return !generics.empty();
}

bool outline(Site& site) {
  const std::vector<Inst*> ends = site.pickMany(6, [](const Inst& inst) {
    const bool isPlain = ir::isLanewise(inst.op()) || inst.is(Op::Var);
    return !isPlain && canMove(inst) && (!inst.isUsed() || canReturn(inst));
  });
  for (Inst* last : ir::snapshot(std::vector(ends.rbegin(), ends.rend()))) {
    outlineRun(site, runUpTo(site, last));
  }
  return !ends.empty();
}

bool generalise(Site& site) {
  const std::vector<Inst*> funcs = site.pickMany(2, [](const Inst& inst) {
    return inst.is(Op::Func) && inst.isUsed() && inst.decoration(Op::Export) == nullptr &&
           inst.parent()->is(Op::Module);
  });
  for (Inst* func : funcs) generaliseFunction(site, func);
  for (Inst* func : funcs) {
    if (!func->isUsed()) site.module.erase(func);
  }
  return !funcs.empty();
}

bool callIndirectly(Site& site) {
  const std::vector<Inst*> calls = site.pickMany(3, [](const Inst& inst) {
    return inst.is(Op::Call) && inst.operand(0)->parent()->is(Op::Module) &&
           inst.operand(0) != inst.scope();
  });
  const bool isByTable = site.source.percent(60);
  for (Inst* call : calls) {
    std::vector<Inst*> operands = call->operands();
    Inst* callee = operands.front();
    ir::Builder builder(ir::before(call));
    operands.front() =
        isByTable ? asMethod(builder, callee) : relayFor(ir::resolve(callee->type()));
    if (!isByTable) operands.push_back(callee);
    call->setOperands(operands);
  }
  return !calls.empty();
}

bool chooseTablesAtRunTime(Site& site) {
  const std::vector<Inst*> users = site.pickMany(4, [](const Inst& inst) {
    return inst.parent()->is(Op::Block) &&
           std::ranges::any_of(ir::realOperands(inst), [](Inst* it) { return isOpenTable(*it); });
  });
  for (Inst* user : users) {
    ir::Builder builder(ir::before(user));
    for (std::size_t index = 0; index < user->operandCount(); ++index) {
      user->setOperand(index, withRunTimeTables(site, builder, user->operand(index)));
    }
  }
  return !users.empty();
}

} // namespace passproof::fuzz::edits
