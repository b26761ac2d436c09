// The half of `Outliner` that writes the entries of erased tables.

#include "passproof/ir/clone.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/types.h"
#include "passproof/passes/dispatch/outliner.h"

namespace passproof::passes {

using ir::Inst;
using ir::Op;

bool Outliner::fillEntry() {
  while (const std::optional<FamilyMember> member = erasure_->takeNewMember()) {
    Grid& grid = grids_[member->family];
    grid.members.push_back(*member);
    for (const Requirement* requirement : grid.requirements) {
      missing_.emplace_back(requirement, *member);
    }
  }
  if (missing_.empty()) return false;
  const auto [requirement, member] = missing_.back();
  missing_.pop_back();
  erasure_->specializer().workFor(*member.table);
  Inst* entry = entryFor(requirement->operation, member.table);
  ir::addEntry(member.erased, requirement->key, entry);
  erasure_->specializer().require(entry);
  return true;
}

Inst* Outliner::entryFor(Operation operation, Inst* table) {
  Inst* type = typeOfRequirement(operation);
  operation.known.push_back(table);
  const bool isLast = operation.known.size() == operation.roots.size();
  const bool canOccur = !isLast || fillHoles(operation);
  if (operation.isConstant) return knownResult(operation);

  Inst* callee = operation.slots.front().pattern;
  const bool passesAll = operation.slots.size() == operation.argumentTypes.size() + 1;
  if (isLast && canOccur && operation.op == Op::Call && passesAll &&
      erasure_->typeOf(*callee) == type) {
    return callee;
  }

  Inst* wrapper = ir::makeFunc(ir::atEnd(module_->root()), table->name() + "_" + operation.name,
                               operation.resultType, type->operands(1));
  ir::Builder builder(ir::atEnd(wrapper->firstChild()));
  const std::vector<Inst*> params = wrapper->params().toVector();
  Inst* result = nullptr;
  if (!isLast) {
    result = ask(builder, operation, params);
    erasure_->adopt(wrapper);
  } else if (canOccur) {
    result = perform(builder, operation, params);
  }
  if (operation.resultType->is(Op::VoidType)) {
    builder.ret();
  } else {
    builder.ret(result != nullptr ? result : ir::undefConst(operation.resultType));
  }
  return wrapper;
}

/// Returns false if a program without undefined behaviour never has these tables here.
bool Outliner::fillHoles(Operation& operation) {
  ir::Cloner filling(*module_);
  for (std::size_t index = 0; index < operation.known.size(); ++index) {
    Inst* table = operation.known[index];
    filling.map(hole(index), table);
    filling.map(ir::typeOf(hole(index)), erasure_->typeOf(*table)->operand(1));
  }
  const auto fill = [&](Inst* pattern) {
    return pattern != nullptr ? erasure_->specializer().normalize(filling.mapped(pattern))
                              : nullptr;
  };
  for (std::size_t index = 0; index < operation.known.size(); ++index) {
    const Inst* declared = fill(operation.roots[index].pattern);
    if (declared != nullptr && declared != erasure_->typeOf(*operation.known[index])) return false;
  }
  for (Slot& slot : operation.slots) slot.pattern = fill(slot.pattern);
  operation.resultPattern = fill(operation.resultPattern);
  return operation.op != Op::AssumeType || operation.resultPattern == operation.slots[0].pattern;
}

/// For an operation that takes no arguments and needs no packing.
Inst* Outliner::knownResult(const Operation& operation) {
  Inst* value = operation.slots.front().pattern;
  if (operation.op == Op::SameType) return knownNumber(value);
  if (operation.resultType->is(Op::TableType)) {
    return erasure_->eraseTable(value, operation.resultType);
  }
  return erasure_->eraseTablesIn(value);
}

Inst* Outliner::perform(ir::Builder& builder, const Operation& operation,
                        const std::vector<Inst*>& arguments) {
  Inst* first = operation.slots.front().pattern;
  if (operation.op == Op::SameType) return knownNumber(first);
  if (operation.op == Op::Return) {
    return erasure_->convert(builder, first, erasure_->typeOf(*first), operation.resultType);
  }

  // A function type lists its result first, so its operands line up with a call's.
  const Inst* signature = operation.op == Op::Call ? erasure_->typeOf(*first) : nullptr;
  const auto transfer = [&](Inst* pointer, Inst* toPointee) {
    return erasure_->convert(builder, builder.load(pointer), ir::pointeeOf(pointer->type()),
                             toPointee);
  };
  std::vector<Inst*> unpacked(arguments.size());
  std::vector<Inst*> operands;
  for (const Slot& slot : operation.slots) {
    if (!slot.argument) {
      operands.push_back(slot.pattern);
      continue;
    }
    Inst* argument = arguments[*slot.argument];
    Inst* type = signature != nullptr ? signature->operand(operands.size()) : slot.pattern;
    Inst*& value = unpacked[*slot.argument];
    if (value == nullptr && type->is(Op::PtrType) && type != argument->type()) {
      value = builder.var(type->operand(0), transfer(argument, type->operand(0)));
    } else if (value == nullptr) {
      value = erasure_->convert(builder, argument, argument->type(), type);
    }
    operands.push_back(value);
  }

  Inst* type = signature != nullptr ? signature->operand(0) : operation.resultPattern;
  Inst* result = operation.op == Op::AssumeType ? operands.front()
                                                : builder.emit(operation.op, type, operands);
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    if (!unpacked[index]->is(Op::Var)) continue;
    Inst* pointer = arguments[index];
    builder.store(pointer, transfer(unpacked[index], ir::pointeeOf(pointer->type())));
  }
  return erasure_->convert(builder, result, type, operation.resultType);
}

Inst* Outliner::knownNumber(const Inst* type) {
  const auto next = static_cast<std::uint32_t>(typeNumbers_.size());
  return ir::u32Const(*module_, typeNumbers_.try_emplace(type, next).first->second);
}

} // namespace passproof::passes
