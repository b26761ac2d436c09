#include "passproof/oracle/interpreter/translator.h"

#include "passproof/ir/watch.h"
#include "passproof/oracle/interpreter/translate.h"

namespace passproof::oracle {
namespace {

using ir::Inst;
using ir::Op;

/// Does `action` for an instruction, and returns whether control can get past that.
template <typename Translate> bool guarded(Scope& scope, const Inst& inst, Translate action) {
  Emitter& out = scope.emitter();
  scope.startInstruction(inst);
  try {
    action();
    return true;
  } catch (const AlwaysTraps& trap) {
    out.emit({.action = Action::Trap, .a = static_cast<std::uint32_t>(trap.cause)});
  } catch (const ir::Unsupported& refusal) {
    out.code().refusals.push_back(refusal);
    out.emit({.action = Action::Refuse,
              .a = static_cast<std::uint32_t>(out.code().refusals.size() - 1)});
  }
  return false;
}

/// A value that the instruction's types or callee depend on, and that only a run can tell.
const Inst* firstUnbound(Scope& scope, const Inst& inst) {
  const auto unboundIn = [&scope](const Inst* value) -> const Inst* {
    if (value != nullptr && isRuntimeValue(*value)) value = value->storedType();
    if (value == nullptr) return nullptr;
    for (const Inst* runtimeValue : scope.statics().runtimeValues(*value)) {
      if (!Statics::isBound(scope.environment(), *runtimeValue)) return runtimeValue;
    }
    return nullptr;
  };
  if (!scope.body().function->definition->hoisted().empty()) {
    if (const Inst* found = unboundIn(&inst)) return found;
    for (const ir::Use& use : inst.operandUses()) {
      if (const Inst* found = unboundIn(use.value())) return found;
    }
  }
  if (!inst.is(Op::Call)) return nullptr;
  const Inst* callee = inst.operand(0);
  return isRuntimeValue(*callee) && !Statics::isBound(scope.environment(), *callee) ? callee
                                                                                    : nullptr;
}

/// The first of the cells of the body's parameters.
std::uint32_t placeParameters(Scope& scope) {
  const Inst& func = *scope.body().function->definition;
  std::uint32_t leaves = 0;
  for (const Inst* parameter : func.params()) leaves += scope.typeOf(*parameter).leafCount;
  const std::uint32_t first = scope.emitter().allocate(leaves);
  std::uint32_t at = first;
  auto matrix = scope.body().matrices.begin();
  for (const Inst* parameter : func.params()) {
    const Type& type = scope.typeOf(*parameter);
    scope.slotOf(*parameter) = {.at = at, .type = &type, .matrix = *matrix++};
    at += type.leafCount;
  }
  return first;
}

} // namespace

Translator::Translator(const Inst& entry, Statics& statics, const Interface& interface, Code& code)
    : emitter_(code), routines_(code),
      scope_(entry.module(), statics, interface, emitter_, routines_), blocks_(scope_) {
  const std::size_t guess = 2 * std::size_t{entry.module().idBound()};
  code.steps.reserve(guess);
  code.origins.reserve(guess);
  code.firstBits.reserve(guess);
  guarded(scope_, entry, [&] { translateStart(scope_, entry); });
}

void Translator::translateRoutine(std::uint32_t routine) {
  Body& body = routines_.bodyOf(routine);
  const Inst& func = *body.function->definition;
  scope_.enter(body, body.function->environment);
  emitter_.code().routines[routine].entry = emitter_.nextStep();
  guarded(scope_, func, [&] {
    if (func.firstChild() == nullptr) throw ir::Unsupported("a function without a body");
    scope_.numberBody();
    emitter_.code().routines[routine].parameters = placeParameters(scope_);
    blocks_.reach(*func.firstChild());
  });
  translateReachedBlocks();
}

void Translator::translateReachedBlocks() {
  while (const Inst* block = blocks_.startNext()) {
    for (const Inst* inst : block->body()) {
      if (!translateInstruction(*inst)) break;
    }
  }
  blocks_.resolveLinks();
}

bool Translator::translateInstruction(const Inst& inst) {
  ir::Watch::count();
  scope_.enter(scope_.body(), scope_.body().function->environment);
  return guarded(scope_, inst, [&] {
    if (const Inst* runtimeValue = firstUnbound(scope_, inst)) {
      if (inst.storedType() != nullptr) scope_.slotOf(inst) = scope_.reserve(inst);
      suspend(inst, *runtimeValue, 0);
    } else if (inst.has(ir::Terminator)) {
      translateTerminator(scope_, blocks_, inst);
    } else {
      scope_.slotOf(inst) = translateValue(scope_, inst);
    }
  });
}

/// A `resume` of 0 means the step after this one.
void Translator::suspend(const Inst& inst, const Inst& runtimeValue, std::uint32_t resume) {
  const Slot value = scope_.operand(runtimeValue);
  const std::uint32_t site = lowHalf(suspended_.size());
  const std::uint32_t step = emitter_.emit({.action = Action::Dispatch, .a = value.at, .b = site});
  emitter_.code().sites.push_back({.type = value.type});
  suspended_.push_back({&scope_.body(), &inst, &runtimeValue, scope_.environment(),
                        resume != 0 ? resume : step + 1});
}

std::uint32_t Translator::translateSite(std::uint32_t site, const Static& value) {
  const Suspended suspended = suspended_[site];
  const Inst& inst = *suspended.inst;
  const std::uint32_t first = emitter_.nextStep();
  guarded(scope_, inst, [&] {
    scope_.enter(*suspended.body,
                 scope_.statics().bind(suspended.environment, *suspended.runtimeValue, value));
    if (const Inst* runtimeValue = firstUnbound(scope_, inst)) {
      suspend(inst, *runtimeValue, suspended.resume);
    } else if (inst.has(ir::Terminator)) {
      translateTerminator(scope_, blocks_, inst);
    } else {
      const Slot result = translateValue(scope_, inst);
      if (inst.storedType() != nullptr) scope_.assign(scope_.slotOf(inst), result);
      emitter_.emit({.action = Action::Jump, .to = suspended.resume});
    }
  });
  translateReachedBlocks();
  return first;
}

} // namespace passproof::oracle
