#include "passproof/passes/generics/specializer.h"

#include <algorithm>

#include <fmt/core.h>

#include "passproof/ir/builder.h"
#include "passproof/ir/clone.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/types.h"
#include "passproof/passes/fold.h"
#include "passproof/passes/support/liveness.h"
#include "passproof/passes/support/rewrite.h"

namespace passproof::passes {
namespace {

using ir::Inst;
using ir::Op;

/// Without recursion, a chain of instances passes each definition once for each level of a type.
constexpr std::uint32_t kSpareDepth = 200;
/// Of calls to `normalize`, which must fit the stack.
constexpr std::uint32_t kMostNesting = 1000;
constexpr std::size_t kLongestName = 60;

bool isTopLevel(const Inst& value) {
  return value.parent() == value.module().root();
}

bool isTopLevelPure(const Inst& value) {
  return value.has(ir::Pure) && isTopLevel(value);
}

/// A short word for an argument. The printer tells equal names apart.
std::string wordFor(Inst* argument) {
  if (!argument->name().empty()) return argument->name();
  if (const auto bits = ir::literalBits(*argument)) return std::to_string(*bits);
  if (argument->is(Op::Specialize)) return wordFor(argument->operand(0));
  if (!argument->is(Op::IntType) && !argument->is(Op::FloatType)) {
    return std::string(ir::info(argument->op()).text);
  }
  const char* integer = ir::isSigned(argument) ? "i" : "u";
  return (argument->is(Op::FloatType) ? "f" : integer) + std::to_string(ir::bitWidth(argument));
}

std::string instanceName(std::string name, const std::vector<Inst*>& arguments) {
  for (Inst* argument : arguments) {
    if (argument != nullptr) name += "_" + wordFor(argument);
  }
  return name.substr(0, kLongestName);
}

/// Null arguments hold their place.
std::vector<std::uint32_t> keyFor(const Inst& definition, const std::vector<Inst*>& arguments) {
  std::vector<std::uint32_t> key{definition.id()};
  for (const Inst* argument : arguments) {
    if (argument != nullptr && argument->is(Op::Zero) && ir::isScalar(argument->type())) {
      argument = ir::literal(argument->type(), 0);
    }
    key.push_back(argument != nullptr ? argument->id() : 0);
  }
  return key;
}

bool holdsOnlyFunctions(const Inst& generic) {
  for (const Inst* member : generic.body()) {
    if (member->is(Op::Generic) ? !holdsOnlyFunctions(*member)
                                : !member->is(Op::Func) && !member->has(ir::Pure)) {
      return false;
    }
  }
  return true;
}

bool yieldsFunction(const Inst& generic) {
  const Inst* yielded = generic.operand(0);
  if (yielded->parent() != &generic) return false;
  return yielded->is(Op::Func) || (yielded->is(Op::Generic) && yieldsFunction(*yielded));
}

/// Whether an argument names one function or table, whatever happens at run time.
bool isKnownCode(Inst* argument) {
  if (argument->is(Op::Func) || argument->is(Op::Table)) return true;
  if ((!argument->is(Op::Specialize) && !argument->is(Op::Lookup)) || isRunTime(*argument)) {
    return false;
  }
  const Inst* type = ir::resolve(argument->type());
  return type != nullptr && (type->is(Op::FuncType) || type->is(Op::TableType));
}

/// Whether a value outside functions, or one computed from it there, is part of a type or instance.
bool shapesAType(const Inst& value) {
  return std::ranges::any_of(value.users(), [](const Inst* user) {
    if (user->has(ir::Hoistable) && !user->has(ir::IsConstant)) return user->isUsed();
    return (user->has(ir::IsConstant) || isTopLevelPure(*user)) && shapesAType(*user);
  });
}

/// Two types can be equal for one value of a specialisation constant only, while instances and type
/// numbers are told apart once and for all.
void refuseTypeTestsOver(const Inst& constant) {
  if (!shapesAType(constant)) return;
  for (const Inst* inst : ir::descendants(*constant.module().root())) {
    if (!inst->is(Op::SameType)) continue;
    throw ir::Error(fmt::format("cannot decide a type test while types depend on the "
                                "specialisation constant @{}",
                                constant.name()),
                    inst->position());
  }
}

} // namespace

Specializer::Specializer(ir::Module& module, Reach reach)
    : module_(&module), reach_(reach), depthLimit_(kSpareDepth) {
  for (Inst* definition : module.root()->children()) {
    ++depthLimit_;
    if (definition->is(Op::SpecConst)) refuseTypeTestsOver(*definition);
    if (isExternal(*definition) || definition->decoration(Op::SequentialId) != nullptr) {
      require(definition);
    }
  }
}

Inst* Specializer::next() {
  if (current_ != nullptr) {
    requireOperands(*current_);
    for (const Inst* inst : ir::descendants(*current_)) requireOperands(*inst);
    current_ = nullptr;
  }
  if (waiting_.empty()) return nullptr;
  // Last in, first out: runaway recursion meets the depth limit before it has grown wide.
  current_ = waiting_.back();
  waiting_.pop_back();
  workFor(*current_);
  hasChanged_ |= rewriteTree(current_, [&](Inst* value) { return normalize(value); });
  if (current_->is(Op::Func)) rewriteFunction(current_);
  return current_;
}

void Specializer::requireOperands(const Inst& user) {
  if (Inst* type = user.storedType()) require(type);
  for (const ir::Use& use : user.operandUses()) require(use.value());
  for (const Inst* decoration : user.decorations()) requireOperands(*decoration);
}

void Specializer::require(Inst* value) {
  if (!value->has(ir::Hoistable) && !isTopLevel(*value)) return;
  if (value->is(Op::Generic) || !seen_.insert(value->id()).second) return;
  if (value->has(ir::Hoistable)) {
    requireOperands(*value);
  } else {
    depths_.try_emplace(value, depth_);
    waiting_.push_back(value);
  }
}

Inst* Specializer::normalize(Inst* value) {
  const bool canFold = reach_ == Reach::Everything && isTopLevelPure(*value);
  if (value->is(Op::Const) && value->storedType()->operandCount() == 0) return value;
  if (!value->has(ir::Hoistable) && !canFold) return value;
  if (const auto known = normalForms_.find(value); known != normalForms_.end()) {
    return known->second;
  }
  if (++nesting_ > kMostNesting) {
    throw ir::Error("runaway recursion: a type, constant or table entry expands without end");
  }
  Inst* normal = canFold ? evaluate(value) : normalizeHoistable(value);
  --nesting_;
  // What belongs to a function may be erased by our user.
  if (isTopLevel(*value)) normalForms_.emplace(value, normal);
  return normal;
}

Inst* Specializer::normalizeHoistable(Inst* value) {
  value = rebuild(value, [&](Inst* operand) { return normalize(operand); });
  if (!value->is(Op::Specialize) && !value->is(Op::Lookup)) return value;
  Inst* subject = value->operand(0);
  if (subject->is(Op::Table)) return normalize(ir::findEntry(*subject, value->operand(1)));
  if (subject->is(Op::Generic) && isTopLevel(*value) && !isRunTime(*value) &&
      canInstantiate(*subject)) {
    return normalize(instantiate(subject, value->operands(1)));
  }
  Inst* resolved = ir::resolve(value);
  return resolved == value ? value : normalize(resolved);
}

Inst* Specializer::evaluate(Inst* pure) {
  hasChanged_ |= rewriteOperands(pure, [&](Inst* operand) { return normalize(operand); });
  if (pure->is(Op::Select)) {
    // This may choose between tables, which are no constants to the folder.
    if (const auto condition = ir::literalBits(*pure->operand(0))) {
      return pure->operand(*condition != 0 ? 1 : 2);
    }
  }
  Inst* constant = fold(*pure);
  return constant != nullptr ? normalize(constant) : pure;
}

bool Specializer::canInstantiate(const Inst& generic) {
  if (reach_ == Reach::Everything) return true;
  const auto [known, isNew] = makesOnlyFunctions_.try_emplace(&generic);
  if (isNew) known->second = yieldsFunction(generic) && holdsOnlyFunctions(generic);
  return known->second;
}

Inst* Specializer::instantiate(Inst* generic, const std::vector<Inst*>& arguments) {
  Inst*& instance = instances_[keyFor(*generic, arguments)];
  if (instance != nullptr) return instance;

  ir::Cloner cloner(*module_);
  std::size_t index = 0;
  for (const Inst* param : generic->params()) cloner.map(param, arguments[index++]);
  const std::vector<Inst*> copies =
      cloner.cloneAll(generic->body().toVector(), ir::before(generic));
  instance = cloner.mapped(generic->operand(0));
  for (Inst* copy : copies) {
    const std::string& name = copy == instance ? generic->name() : copy->name();
    if (!name.empty()) copy->setName(instanceName(name, arguments));
    adopt(copy, *generic);
  }
  return instance;
}

void Specializer::adopt(Inst* copy, const Inst& cause) {
  if (depth_ >= depthLimit_) {
    throw ir::Error(fmt::format("runaway recursion: specialising @{} leads to new specialisations "
                                "without end (gave up at a depth of {})",
                                cause.name(), depth_),
                    cause.position());
  }
  depths_.emplace(copy, depth_ + 1);
  makeInternal(copy);
  hasChanged_ = true;
}

void Specializer::rewriteFunction(Inst* func) {
  for (Inst* inst : ir::descendants(*func)) {
    if (inst->is(Op::Call)) specializeCall(inst);
    if (reach_ == Reach::Everything) sinkOperands(inst);
  }
}

/// A top-level instruction that did not fold is evaluated where it is used, so it is put there.
void Specializer::sinkOperands(Inst* user) {
  for (std::size_t index = 0; index < user->operandCount(); ++index) {
    if (!isTopLevelPure(*user->operand(index))) continue;
    // Each copy of an existential would have a `type_of` of its own.
    if (ir::resolve(user->operand(index)->type())->is(Op::AnyType)) continue;
    Inst* copy = ir::Cloner(*module_).clone(*user->operand(index), ir::before(user));
    user->setOperand(index, copy);
    sinkOperands(copy);
    hasChanged_ = true;
  }
}

void Specializer::specializeCall(Inst* call) {
  Inst* callee = call->operand(0);
  if (!callee->is(Op::Func)) return;
  std::vector<Inst*> known;
  std::vector<Inst*> operands{callee};
  for (Inst* argument : call->operands(1)) {
    known.push_back(isKnownCode(argument) ? argument : nullptr);
    if (known.back() == nullptr) operands.push_back(argument);
  }
  if (operands.size() == call->operandCount()) return;
  operands.front() = bindParams(callee, known);
  call->setOperands(operands);
}

Inst* Specializer::bindParams(Inst* func, const std::vector<Inst*>& known) {
  Inst*& instance = instances_[keyFor(*func, known)];
  if (instance != nullptr) return instance;

  const auto preserved = preserved_.find(func);
  const Inst* original = preserved != preserved_.end() ? preserved->second : func;
  ir::Cloner cloner(*module_);
  std::size_t index = 0;
  for (const Inst* param : original->params()) {
    if (Inst* argument = known[index++]) cloner.map(param, argument);
  }
  instance = cloner.clone(*original, ir::before(func));
  // A recursive call still passes every argument, and perhaps other ones.
  module_->replaceUses(instance, func);
  instance->setName(instanceName(func->name(), known));
  ir::updateFuncType(instance, ir::resultOf(original->type()));
  adopt(instance, *func);
  return instance;
}

void Specializer::preserve(Inst* func) {
  Inst* copy = ir::Cloner(*module_).clone(*func, ir::before(func));
  makeInternal(copy);
  preserved_.emplace(func, copy);
}

void Specializer::dropPreserved() {
  std::vector<Inst*> copies;
  copies.reserve(preserved_.size());
  for (const auto& [func, copy] : std::exchange(preserved_, {})) copies.push_back(copy);
  module_->eraseAll(copies);
}

} // namespace passproof::passes
