#include "passproof/passes/dispatch/outliner.h"

#include <algorithm>

#include "passproof/ir/clone.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/types.h"
#include "passproof/passes/analysis/aliases.h"

namespace passproof::passes {
namespace {

using ir::Inst;
using ir::Op;

/// An operation on several run-time tables needs an entry for each combination of them.
constexpr std::size_t kMostCombinations = 2'000;

/// Whether this is a run-time table, or is reached from one through conformances alone.
bool isTableChain(const Inst& value) {
  if (value.is(Op::Lookup)) return isTableChain(*value.operand(0));
  return value.is(Op::TableOf) || isTableValue(value);
}

std::string nameFor(const Inst& expression) {
  if (expression.is(Op::Lookup)) return expression.operand(1)->name();
  return expression.is(Op::Specialize) ? nameFor(*expression.operand(0)) : expression.name();
}

/// An entry works on a copy of what such a pointer points to, so no other pointer may see it.
void refuseOverlap(const Inst& call, const std::vector<Inst*>& arguments, Erasure& erasure) {
  for (Inst* copied : arguments) {
    Inst* type = erasure.typeOf(*copied);
    if (!type->is(Op::PtrType) || !erasure.isOpen(type)) continue;
    for (Inst* other : arguments) {
      if (other != copied && rootOf(other) == rootOf(copied)) {
        cannotLower("a call with two pointers into one variable of a run-time type", call);
      }
    }
  }
}

} // namespace

Inst* Outliner::valueOf(ir::Builder& builder, Inst* operand) {
  if (!erasure_->isOpen(operand)) return erasure_->eraseTablesIn(operand);
  if (operand->is(Op::Specialize) || operand->is(Op::Lookup)) return lookUp(builder, operand);

  Inst* type = erasure_->close(erasure_->typeOf(*operand));
  std::vector<Inst*> parts = operand->operands();
  for (Inst*& part : parts) part = valueOf(builder, part);
  if (operand->is(Op::TableOf)) {
    return builder.emit(Op::Extract, type, {parts.front(), erasure_->tableKey()});
  }
  if (operand->is(Op::Composite)) return builder.construct(type, parts);
  return module_->intern(operand->op(), {}, type);
}

Inst* Outliner::lookUp(ir::Builder& builder, Inst* expression) {
  Inst* type = erasure_->typeOf(*expression);
  if (type->is(Op::FuncType))
    cannotLower("a run-time function that the host is given", *expression);
  return dispatch(builder,
                  {.op = Op::Return,
                   .name = nameFor(*expression),
                   .slots = {{expression, std::nullopt}},
                   .resultType = erasure_->close(type),
                   .isConstant = type->is(Op::TableType) || !erasure_->isOpen(type)},
                  {});
}

Inst* Outliner::numberOf(ir::Builder& builder, Inst* type) {
  if (!erasure_->isOpen(type)) return knownNumber(type);
  return dispatch(builder,
                  {.op = Op::SameType,
                   .name = "type_number",
                   .slots = {{type, std::nullopt}},
                   .resultType = ir::u32Type(*module_),
                   .isConstant = true},
                  {});
}

Inst* Outliner::outline(Inst* inst) {
  const bool isCall = inst->is(Op::Call);
  Inst* type = erasure_->typeOf(*inst);
  Operation operation{.op = inst->op(),
                      .name = isCall ? nameFor(*inst->operand(0))
                                     : std::string(ir::info(inst->op()).text),
                      .resultPattern = isCall ? nullptr : type,
                      .resultType = erasure_->close(type)};
  std::vector<Inst*> arguments;
  for (Inst* operand : inst->operands()) {
    operation.slots.push_back(slotFor(*inst, operand, arguments));
  }
  refuseOverlap(*inst, arguments, *erasure_);
  ir::Builder builder(ir::before(inst));
  return dispatch(builder, std::move(operation), arguments);
}

Outliner::Slot Outliner::slotFor(const Inst& user, Inst* operand, std::vector<Inst*>& arguments) {
  Inst* type = erasure_->typeOf(*operand);
  const bool isWitness = type->is(Op::TableType) &&
                         (!user.is(Op::Call) || operand->is(Op::Table) || erasure_->isOpen(type));
  if (type->is(Op::FuncType) || isWitness) return {operand, std::nullopt};

  // Elements can be converted only while their number is known.
  if (operand->is(Op::Unsize) && erasure_->isOpen(type)) operand = operand->operand(0);
  // One pointer that is passed twice must still be one pointer in the callee.
  auto same = type->is(Op::PtrType) ? std::ranges::find(arguments, operand) : arguments.end();
  if (same == arguments.end()) same = arguments.insert(same, operand);
  // The callee says what a call's arguments are.
  return {user.is(Op::Call) ? nullptr : type, static_cast<std::uint32_t>(same - arguments.begin())};
}

Inst* Outliner::dispatch(ir::Builder& builder, Operation operation,
                         const std::vector<Inst*>& arguments) {
  std::vector<Inst*> values = abstractRoots(operation);
  operation.isConstant = operation.isConstant && values.size() == 1;
  for (Inst* argument : arguments) {
    operation.argumentTypes.push_back(erasure_->close(erasure_->typeOf(*argument)));
    values.push_back(argument);
  }
  for (Inst*& value : values) value = valueOf(builder, value);
  return ask(builder, operation, std::move(values));
}

/// Puts holes in place of the run-time tables in the patterns, and returns those tables.
std::vector<Inst*> Outliner::abstractRoots(Operation& operation) {
  std::vector<Inst**> patterns{&operation.resultPattern};
  for (Slot& slot : operation.slots) patterns.push_back(&slot.pattern);
  std::erase_if(patterns, [](Inst** pattern) {
    return *pattern == nullptr || (!isRunTime(**pattern) && !isTableValue(**pattern));
  });

  // A plain method or constant is asked of its own table, which a conformance may lead to.
  const Inst* first = *patterns.front();
  if (patterns.size() == 1 && first->is(Op::Lookup) && isTableChain(*first)) {
    Inst* table = first->operand(0);
    operation.roots = {{erasure_->close(erasure_->typeOf(*table)), nullptr}};
    *patterns.front() = ir::lookup(hole(0), first->operand(1));
    return {table};
  }

  std::vector<Inst*> tables;
  const auto addTablesBehind = [&](Inst* value) {
    for (Inst* table : Erasure::tablesBehind(value)) {
      if (std::ranges::find(tables, table) == tables.end()) tables.push_back(table);
    }
  };
  for (Inst** pattern : patterns) addTablesBehind(*pattern);
  ir::Cloner abstraction(*module_);
  for (std::size_t index = 0; index < tables.size(); ++index) {
    Inst* table = tables[index];
    Inst* type = erasure_->typeOf(*table);
    abstraction.map(table, hole(index));
    if (table->is(Op::TableOf)) abstraction.map(type->operand(1), ir::typeOf(hole(index)));
    const bool dependsOnOthers = !table->is(Op::TableOf) && isRunTime(*type);
    if (dependsOnOthers) addTablesBehind(type);
    operation.roots.push_back({erasure_->close(type), dependsOnOthers ? type : nullptr});
  }
  for (Root& root : operation.roots) patterns.push_back(&root.pattern);
  for (Inst** pattern : patterns) *pattern = abstraction.mapped(*pattern);
  return tables;
}

/// `values` are the roots that are not known yet, then the arguments.
Inst* Outliner::ask(ir::Builder& builder, const Operation& operation, std::vector<Inst*> values) {
  values.front() = ir::lookup(values.front(), requirementFor(operation).key);
  if (operation.isConstant) return values.front();
  return builder.emit(Op::Call, operation.resultType, values);
}

const Outliner::Requirement& Outliner::requirementFor(const Operation& operation) {
  std::vector<std::uint32_t> identity{static_cast<std::uint32_t>(operation.op),
                                      static_cast<std::uint32_t>(operation.slots.size()),
                                      static_cast<std::uint32_t>(operation.roots.size())};
  const auto add = [&](const Inst* part) { identity.push_back(part != nullptr ? part->id() : 0); };
  for (const Slot& slot : operation.slots) {
    add(slot.pattern);
    identity.push_back(slot.argument ? *slot.argument + 1 : 0);
  }
  for (const Root& root : operation.roots) {
    add(root.closedType);
    add(root.pattern);
  }
  Inst* type = typeOfRequirement(operation);
  add(type);
  add(operation.resultPattern);
  for (const Inst* table : operation.known) add(table);

  Requirement& requirement = requirements_[identity];
  if (requirement.key == nullptr) {
    if (!operation.known.empty() && ++combinations_ > kMostCombinations) {
      throw ir::Error("cannot lower @" + operation.name +
                      ": it depends on too many combinations of run-time tables");
    }
    requirement = {operation, ir::makeKey(*module_, operation.name)};
    const Family& family = erasure_->familyOf(operation.roots[operation.known.size()].closedType);
    ir::addRequirement(family.interface, requirement.key, type);
    erasure_->specializer().require(type);
    Grid& grid = grids_[&family];
    grid.requirements.push_back(&requirement);
    for (const FamilyMember& member : grid.members) missing_.emplace_back(&requirement, member);
  }
  return requirement;
}

Inst* Outliner::typeOfRequirement(const Operation& operation) {
  if (operation.isConstant) return operation.resultType;
  std::vector<Inst*> params;
  for (std::size_t index = operation.known.size() + 1; index < operation.roots.size(); ++index) {
    params.push_back(operation.roots[index].closedType);
  }
  params.insert(params.end(), operation.argumentTypes.begin(), operation.argumentTypes.end());
  return ir::funcType(operation.resultType, params);
}

Inst* Outliner::hole(std::size_t index) {
  while (holes_.size() <= index) holes_.push_back(ir::makeKey(*module_, "hole"));
  return holes_[index];
}

} // namespace passproof::passes
