// Transformations of signatures, members and types.

#include <algorithm>

#include "passproof/fuzz/languages/ir/edits/transformations.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/control.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"

namespace passproof::fuzz::ir_edits {
namespace {

using ir::Inst;
using ir::Op;

std::size_t positionOf(const Inst& inst) {
  std::size_t position = 0;
  for (const Inst* earlier = inst.previous(); earlier != nullptr; earlier = earlier->previous()) {
    ++position;
  }
  return position;
}

void dropOperand(Inst& user, std::size_t index) {
  std::vector<Inst*> operands = user.operands();
  if (index >= operands.size()) throw ir::Error("there is no such operand");
  operands.erase(operands.begin() + static_cast<std::ptrdiff_t>(index));
  if (!user.has(ir::Hoistable)) return user.setOperands(operands);
  user.module().replace(&user, user.module().intern(user.op(), operands, user.storedType()));
}

/// Through specialisations too.
std::vector<Inst*> callsOf(const Inst& func) {
  std::vector<Inst*> calls = ir::descendants(*func.module().root());
  std::erase_if(calls, [&](const Inst* inst) {
    return !inst->is(Op::Call) || ir::instanceOf(inst->operand(0)).definition != &func;
  });
  return calls;
}

void dropParam(Inst& param, std::size_t /*choice*/) {
  Inst* parent = param.parent();
  const std::size_t index = positionOf(param) + 1;
  if (parent->is(Op::Generic)) {
    for (Inst* user : ir::snapshot(parent->users())) {
      if (user->is(Op::Specialize) && user->operand(0) == parent) dropOperand(*user, index);
    }
    return param.module().erase(&param);
  }
  if (parent->previous() != nullptr) return ir::eraseBlockParam(&param);
  Inst* func = parent->parent();
  for (Inst* call : callsOf(*func)) dropOperand(*call, index);
  param.module().erase(&param);
  ir::updateFuncType(func, ir::resultOf(func->type()));
}

void dropResult(Inst& func, std::size_t /*choice*/) {
  Inst* nothing = ir::voidType(func.module());
  for (Inst* call : callsOf(func)) {
    func.module().replaceUses(call, zeroOf(call->type()));
    call->setType(nothing);
  }
  for (const Inst* block : func.children()) {
    if (Inst* last = ir::terminatorOf(*block); last->is(Op::Return)) last->setOperands({});
  }
  ir::updateFuncType(&func, nothing);
}

bool isMember(const Inst* inst) {
  return inst->is(Op::Field) || inst->is(Op::Requirement) || inst->is(Op::Entry);
}

bool isUnusedMember(const Inst& inst) {
  if (!isMember(&inst) || inst.is(Op::Entry)) return false;
  const std::vector<Inst*> users = ir::realUsers(*inst.operand(0));
  return std::all_of(users.begin(), users.end(), isMember);
}

void dropMember(Inst& member, std::size_t /*choice*/) {
  ir::Module& module = member.module();
  if (member.is(Op::Requirement)) return module.eraseAll(ir::realUsers(*member.operand(0)));
  std::vector<Inst*> values = ir::descendants(*module.root());
  for (Inst* constant : module.root()->hoisted()) values.push_back(constant);
  std::erase_if(values, [&](const Inst* value) {
    return !(value->is(Op::Construct) || value->is(Op::Composite)) ||
           ir::instanceOf(value->type()).definition != member.parent();
  });
  for (Inst* value : ir::snapshot(values)) dropOperand(*value, positionOf(member));
  module.erase(&member);
}

/// Null unless it is an array, a vector, a matrix, or a struct of one field.
Inst* contentOf(Inst* type) {
  if (type->is(Op::Struct)) {
    const bool hasOneField = type->firstChild() != nullptr && type->firstChild()->next() == nullptr;
    return hasOneField ? type->firstChild()->operand(1) : nullptr;
  }
  const bool isList =
      type->is(Op::ArrayType) || type->is(Op::VectorType) || type->is(Op::MatrixType);
  return isList ? type->operand(0) : nullptr;
}

/// The type that an instruction has, or points to, if there is a simpler one.
Inst* typeToSimplify(const Inst& inst) {
  Inst* type = inst.storedType();
  if (type != nullptr && type->is(Op::PtrType)) type = type->operand(0);
  if (type == nullptr) return nullptr;
  const bool isOddInteger = type->is(Op::IntType) && type != ir::u32Type(inst.module());
  return isOddInteger || contentOf(type) != nullptr ? type : nullptr;
}

/// The operands of an `extract`, `insert` or `address`, less the steps into `wrapper`.
std::vector<Inst*> operandsWithoutSteps(const Inst& access, const Inst* wrapper) {
  const std::size_t firstStep = access.is(Op::Insert) ? 2 : 1;
  std::vector<Inst*> kept = access.operands();
  kept.resize(firstStep);
  Inst* type = access.operand(0)->type();
  if (access.is(Op::Address)) type = ir::pointeeOf(type);
  for (Inst* step : access.operands(firstStep)) {
    if (type == nullptr) throw ir::Error("the path does not fit");
    if (type != wrapper) kept.push_back(step);
    type = ir::typeAtPath(type, {step});
  }
  return kept;
}

void unwrapType(Inst* wrapper) {
  ir::Module& module = wrapper->module();
  std::vector<Inst*> accesses;
  for (Inst* inst : ir::descendants(*module.root())) {
    if (!inst->is(Op::Extract) && !inst->is(Op::Insert) && !inst->is(Op::Address)) continue;
    inst->setOperands(operandsWithoutSteps(*inst, wrapper));
    accesses.push_back(inst);
  }
  for (Inst* access : accesses) {
    if (access->operandCount() >= ir::info(access->op()).minOperands) continue;
    Inst* whole = access->operands().back();
    if (whole != access) module.replace(access, whole);
  }
  for (Inst* value : ir::snapshot(wrapper->users())) {
    const bool wraps = value->is(Op::Construct) || value->is(Op::Splat) || value->is(Op::Composite);
    if (wraps && value->storedType() == wrapper && value->operandCount() != 0) {
      module.replace(value, value->operand(0));
    }
  }
  module.replaceUses(wrapper, contentOf(wrapper));
}

std::vector<Inst*> optionalDecorationsOf(const Inst& inst) {
  std::vector<Inst*> decorations = inst.decorations().toVector();
  std::erase_if(decorations, [](const Inst* decoration) {
    return decoration->is(Op::EntryPoint) || decoration->is(Op::Export);
  });
  return decorations;
}

} // namespace

const Transformation kDropRoot = {.offers = [](Inst& inst) -> std::size_t {
                                    return isRoot(inst) && inst.module().roots().size() > 1 ? 1 : 0;
                                  },
                                  .apply =
                                      [](Inst& func, std::size_t) {
                                        for (const Op mark : {Op::EntryPoint, Op::Export}) {
                                          if (Inst* decoration = func.decoration(mark))
                                            func.module().erase(decoration);
                                        }
                                        if (!func.isUsed()) func.module().erase(&func);
                                      }};

const Transformation kDropParam = {
    .offers = [](Inst& inst) -> std::size_t {
      if (!inst.is(Op::Param) || inst.parent()->is(Op::Interface) || inst.isUsed()) return 0;
      return inst.parent()->previous() == nullptr && isRoot(*inst.scope()) ? 0 : 1;
    },
    .apply = dropParam};

const Transformation kDropResult = {.offers = [](Inst& inst) -> std::size_t {
                                      return inst.is(Op::Func) && !isRoot(inst) &&
                                                     !ir::resultOf(inst.type())->is(Op::VoidType)
                                                 ? 1
                                                 : 0;
                                    },
                                    .apply = dropResult};

const Transformation kDropMember = {
    .offers = [](Inst& inst) -> std::size_t { return isUnusedMember(inst) ? 1 : 0; },
    .apply = dropMember};

/// Everywhere at once, a list becomes its element, a struct its field, and an integer a `u32`.
const Transformation kUnwrapType = {
    .offers = [](Inst& inst) -> std::size_t { return typeToSimplify(inst) != nullptr ? 1 : 0; },
    .apply =
        [](Inst& inst, std::size_t) {
          Inst* type = typeToSimplify(inst);
          if (!type->is(Op::IntType)) return unwrapType(type);
          inst.module().replaceUses(type, ir::u32Type(inst.module()));
        }};

/// To one invocation, or two. With one, nothing has to be kept for fear of a race.
const Transformation kShrinkWorkgroup = {.offers = [](Inst& inst) -> std::size_t {
                                           const Inst* entry = inst.decoration(Op::EntryPoint);
                                           return entry != nullptr && entry->operandCount() != 0
                                                      ? 2
                                                      : 0;
                                         },
                                         .apply =
                                             [](Inst& func, std::size_t choice) {
                                               Inst* one = ir::u32Const(func.module(), 1);
                                               std::vector<Inst*> sizes;
                                               if (choice == 1)
                                                 sizes = {ir::u32Const(func.module(), 2), one, one};
                                               func.decoration(Op::EntryPoint)->setOperands(sizes);
                                             }};

/// The last choice is an instruction's flags.
const Transformation kDropDecoration = {
    .offers =
        [](Inst& inst) { return optionalDecorationsOf(inst).size() + (inst.flags() != 0 ? 1 : 0); },
    .apply =
        [](Inst& inst, std::size_t choice) {
          const std::vector<Inst*> decorations = optionalDecorationsOf(inst);
          if (choice == decorations.size()) return inst.setFlags(0);
          inst.module().erase(decorations[choice]);
        }};

} // namespace passproof::fuzz::ir_edits
