#include "passproof/ir/verify.h"

#include <fmt/core.h>

#include "passproof/ir/generics.h"
#include "passproof/ir/text.h"
#include "passproof/ir/types.h"
#include "passproof/ir/verify/rules.h"
#include "passproof/ir/walk.h"
#include "passproof/ir/watch.h"

namespace passproof::ir {
namespace rules {

void broken(const std::string& problem) {
  throw Error(problem);
}

std::string quote(const Inst* value) {
  return value != nullptr ? '`' + printOperand(*value) + '`' : "none";
}

void requireType(std::string_view what, Inst* actual, Inst* expected) {
  if (sameType(actual, expected)) return;
  broken(fmt::format("{} has type {}, not {}", what, quote(actual), quote(expected)));
}

void requireMembers(const Inst& composite) {
  Inst* type = composite.type();
  if (memberCount(type) != composite.operandCount()) {
    broken(fmt::format("{} does not have {} members", quote(type), composite.operandCount()));
  }
  const std::vector<Member> fields = fieldsOf(type);
  for (std::size_t index = 0; index < composite.operandCount(); ++index) {
    const Inst* member = composite.operand(index);
    Inst* expected = fields.empty() ? elementOf(type) : fields[index].type;
    if (!sameType(member->type(), expected)) requireType(quote(member), member->type(), expected);
  }
}

void report(const Inst& inst, std::string_view problem) {
  const Inst* placed = &inst;
  while (placed->position().line == 0 && placed->parent() != nullptr) placed = placed->parent();
  throw Error(fmt::format("{}, at {}", problem, describe(inst)), placed->position());
}

} // namespace rules

namespace {

template <typename Check> void checkEach(const std::vector<Inst*>& insts, const Check& check) {
  for (Inst* inst : insts) {
    Watch::count();
    try {
      check(*inst);
    } catch (const Error& error) {
      rules::report(*inst, error.what());
    }
  }
}

std::vector<Inst*> withDecorations(const Module& module) {
  std::vector<Inst*> insts{module.root()};
  for (Inst* inst : descendants(*module.root())) {
    insts.push_back(inst);
    for (Inst* decoration : inst->decorations()) insts.push_back(decoration);
  }
  return insts;
}

} // namespace

void verify(const Module& module) {
  const std::vector<Inst*> insts = withDecorations(module);
  checkEach(insts, rules::checkShape);
  checkEach(insts, rules::checkHoisted);

  rules::Hoistables hoistables(module);
  checkEach(insts, [&](const Inst& inst) { hoistables.checkUsedBy(inst); });
  checkEach(insts, rules::checkAcyclic);
  checkEach(insts, [](Inst& inst) {
    if (info(inst.op()).typing == Typing::Definition) rules::checkDefinition(inst);
    if (inst.has(IsDecoration)) rules::checkDecoration(inst);
  });
  rules::checkUniqueness(module);
  checkEach(insts, [](const Inst& inst) {
    if (info(inst.op()).typing <= Typing::Control) rules::checkOperation(inst);
  });
  for (const Inst* func : module.funcs()) rules::checkControlFlow(*func);
}

} // namespace passproof::ir
