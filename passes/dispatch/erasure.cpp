#include "passproof/passes/dispatch/erasure.h"

#include <algorithm>

#include <fmt/core.h>

#include "passproof/ir/constants.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/text.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"
#include "passproof/passes/forms.h"
#include "passproof/passes/support/rewrite.h"

namespace passproof::passes {
namespace {

using ir::Inst;
using ir::Op;

void collectTables(Inst* value, std::vector<Inst*>& tables) {
  if (value->is(Op::TypeOf)) value = ir::tableOf(value->operand(0));
  if (value->is(Op::TableOf) || isTableValue(*value)) {
    if (std::ranges::find(tables, value) == tables.end()) tables.push_back(value);
  } else if (value->has(ir::Hoistable)) {
    if (value->storedType() != nullptr) collectTables(value->storedType(), tables);
    for (Inst* operand : value->operands()) collectTables(operand, tables);
  } else if (isLocal(*value)) {
    cannotLower("a generic argument that is computed at run time and is no table", *value);
  }
}

} // namespace

void cannotLower(std::string_view what, const Inst& where) {
  const std::string quoted = where.has(ir::Hoistable) ? ir::printOperand(where) : describe(where);
  throw ir::Error(fmt::format("cannot lower {}: {}", what, quoted), where.position());
}

Erasure::Erasure(ir::Module& module, Specializer& specializer)
    : module_(&module), specializer_(&specializer), payloads_(module),
      tableKey_(ir::makeKey(module, "table")), payloadKey_(ir::makeKey(module, "payload")) {}

bool Erasure::isLeftAlone(Inst* type) {
  if (type->is(Op::IdType) || erasedInterfaces_.contains(type->operand(0))) return true;
  const auto [known, isNew] = leftAlone_.try_emplace(type->id());
  if (isNew) known->second = ir::isCom(type) || isErasedTableType(type);
  return known->second;
}

std::vector<Inst*> Erasure::tablesBehind(Inst* value) {
  std::vector<Inst*> tables;
  collectTables(value, tables);
  return tables;
}

bool Erasure::isOpen(Inst* value) {
  if (!value->has(ir::Hoistable) || !isRunTime(*value)) return false;
  const std::vector<Inst*> tables = tablesBehind(value);
  const auto kept =
      std::ranges::count_if(tables, [&](const Inst* table) { return isLeftAlone(typeOf(*table)); });
  if (kept == 0) return true;
  if (value->is(Op::Specialize) || static_cast<std::size_t>(kept) != tables.size()) {
    cannotLower("a specialisation on a table of a COM interface or of `void`, or on an id", *value);
  }
  return false;
}

Inst* Erasure::close(Inst* type) {
  if (!isOpen(type)) return type;
  switch (type->op()) {
  case Op::TypeOf: return tableTypeWithin(typeOf(*type->operand(0)))->operand(1);
  case Op::Lookup: return payloads_.placeholder(close(typeOf(*type->operand(0))), type->operand(1));
  case Op::Specialize: return closeStruct(type);
  case Op::AnyType: cannotLower("an existential of an interface known only at run time", *type);
  case Op::ArrayType:
    if (isRunTime(*type->operand(1))) cannotLower("a length known only at run time", *type);
    [[fallthrough]];
  default: return rebuild(type, [&](Inst* part) { return close(part); });
  }
}

Inst* Erasure::closeStruct(Inst* type) {
  const Inst* definition = ir::instanceOf(type).definition;
  if (definition->is(Op::Interface)) return closeInterface(type);
  if (!definition->is(Op::Struct)) cannotLower("a type that is known only at run time", *type);
  std::vector<ir::Member> fields = ir::fieldsOf(type);
  std::vector<std::uint32_t> key;
  for (ir::Member& field : fields) {
    if (field.type == nullptr) cannotLower("a field of a type private to its generic", *type);
    field.type = close(specializer_->normalize(field.type));
    key.insert(key.end(), {field.key->id(), field.type->id()});
  }
  Inst*& closed = closedDefinitions_[key];
  if (closed == nullptr) {
    closed =
        adopt(ir::makeStruct(ir::atEnd(module_->root()), type->operand(0)->name() + "_erased"));
    for (const ir::Member& field : fields) {
      ir::addField(closed, field.key, field.type);
      specializer_->require(field.type);
    }
  }
  return closed;
}

/// The result only names a family, so it is never instantiated or asked for its requirements.
Inst* Erasure::closeInterface(Inst* interface) {
  std::vector<std::uint32_t> key{ir::instanceOf(interface).definition->id()};
  for (const auto& [param, argument] : ir::instanceOf(interface).bindings) {
    if (!param->is(Op::Param)) continue;
    // Of a table or integer that is known only at run time, the type is all that matters here.
    const bool isType = typeOf(*argument)->is(Op::TypeKind);
    key.push_back(close(isType || !isRunTime(*argument) ? argument : typeOf(*argument))->id());
  }
  Inst*& closed = closedDefinitions_[key];
  if (closed == nullptr) {
    closed = adopt(ir::makeInterface(ir::atEnd(module_->root()), interface->operand(0)->name()));
    // Without this it would pass for an erased interface.
    ir::addRequirement(closed, payloadKey_, ir::typeKind(*module_));
  }
  return closed;
}

Inst* Erasure::tableTypeWithin(Inst* existentialType) {
  Inst* interface = close(existentialType)->operand(0);
  return ir::tableType(interface, payloads_.placeholder(interface, nullptr));
}

Family& Erasure::familyOf(Inst* closedTableType) {
  if (isRunTime(*closedTableType) || isLeftAlone(closedTableType)) {
    cannotLower("a table that mixes COM with other dispatch", *closedTableType);
  }
  Family& family = families_[closedTableType];
  if (family.interface == nullptr) {
    const std::string name = closedTableType->operand(0)->name() + "_erased";
    family.interface = adopt(ir::makeInterface(ir::atEnd(module_->root()), name));
    erasedInterfaces_.insert(family.interface);
  }
  return family;
}

Inst* Erasure::eraseTable(Inst* table, Inst* closedTableType) {
  if (table->is(Op::Zero) || table->is(Op::Undef)) {
    return module_->intern(table->op(), {}, closedTableType);
  }
  if (!table->is(Op::Table)) cannotLower("a run-time table across an interface", *table);
  if (closedTableType == typeOf(*table) && isLeftAlone(closedTableType)) return table;
  Family& family = familyOf(closedTableType);
  Inst*& erased = family.erasedTables[table];
  if (erased == nullptr) {
    erased = adopt(ir::makeTable(ir::atEnd(module_->root()), table->name() + "_erased",
                                 family.interface, ir::voidType(*module_)));
    // Counted from 1, because an existential that is all zeros is empty.
    const auto id = static_cast<std::uint32_t>(family.erasedTables.size());
    erased->decorate(Op::SequentialId, {ir::u32Const(*module_, id)});
    newMembers_.push_back({&family, table, erased});
  }
  return erased;
}

Inst* Erasure::eraseTablesIn(Inst* constant) {
  if (constant->is(Op::Table)) return eraseTable(constant, typeOf(*constant));
  if (!constant->is(Op::Composite)) return constant;
  return rebuild(constant, [&](Inst* member) { return eraseTablesIn(member); });
}

std::optional<FamilyMember> Erasure::takeNewMember() {
  if (newMembers_.empty()) return std::nullopt;
  const FamilyMember member = newMembers_.back();
  newMembers_.pop_back();
  return member;
}

Inst* Erasure::convert(ir::Builder& builder, Inst* value, Inst* from, Inst* to) {
  if (from == to) return value;
  if (payloads_.isPlaceholder(to)) {
    payloads_.mustHold(to, from);
    return builder.emit(Op::Pack, to, {value});
  }
  if (payloads_.isPlaceholder(from)) {
    payloads_.mustHold(from, to);
    return builder.emit(Op::Unpack, to, {value});
  }
  if (to->is(Op::TableType)) return eraseTable(value, to);
  if (to->is(Op::UnsizedType) && from->is(Op::ArrayType)) {
    std::vector<Inst*> sized = from->operands();
    sized.front() = to->operand(0);
    Inst* array = convert(builder, value, from, module_->intern(Op::ArrayType, sized));
    return builder.emit(Op::Unsize, to, {array});
  }
  return builder.construct(to, convertMembers(builder, value, from, to));
}

std::vector<Inst*> Erasure::convertMembers(ir::Builder& builder, Inst* value, Inst* from,
                                           Inst* to) {
  const std::optional<std::uint64_t> count = ir::memberCount(from);
  if (!count) cannotLower("a value of this type across an interface", *from);
  const std::vector<ir::Member> fields = ir::fieldsOf(from);
  std::vector<Inst*> members;
  for (std::uint32_t index = 0; index < *count; ++index) {
    Inst* step = fields.empty() ? ir::u32Const(*module_, index) : fields[index].key;
    Inst* before = specializer_->normalize(ir::typeAtPath(from, {step}));
    Inst* after = specializer_->normalize(ir::typeAtPath(to, {step}));
    members.push_back(
        convert(builder, builder.emit(Op::Extract, before, {value, step}), before, after));
  }
  return members;
}

Inst* Erasure::adopt(Inst* definition) {
  specializer_->skip(*definition);
  adopted_.push_back(definition);
  return definition;
}

Inst* Erasure::lower(Inst* value) {
  if (!value->has(ir::Hoistable)) return value;
  if (const auto known = lowered_.find(value); known != lowered_.end()) return known->second;
  Inst* lowered = lowerHoistable(value);
  lowered_.emplace(value, lowered);
  return lowered;
}

Inst* Erasure::lowerHoistable(Inst* value) {
  const bool isErased = (value->is(Op::AnyType) || value->is(Op::TableType)) &&
                        value->parent() == module_->root() && !isLeftAlone(value);
  if (!isErased) return rebuild(value, [&](Inst* part) { return lower(part); });
  if (value->is(Op::TableType)) {
    return ir::tableType(familyOf(value).interface, ir::voidType(*module_));
  }
  Inst* tableType = tableTypeWithin(value);
  Inst* box = ir::makeStruct(ir::atEnd(module_->root()), "any_" + value->operand(0)->name());
  ir::addField(box, tableKey_, lower(tableType));
  ir::addField(box, payloadKey_, tableType->operand(1));
  return box;
}

bool Erasure::lowerTypesOf(Inst* inst) {
  // An original table that stays, for the host, goes on conforming to its original interfaces.
  const bool declaresTable = inst->is(Op::Table) || (inst->is(Op::Requirement) &&
                                                     !erasedInterfaces_.contains(inst->parent()));
  return rewriteOperands(inst, [&](Inst* value) {
    if (!declaresTable || !value->is(Op::TableType)) return lower(value);
    return rebuild(value, [&](Inst* part) { return lower(part); });
  });
}

bool Erasure::finish(std::vector<Inst*> definitions) {
  definitions.insert(definitions.end(), adopted_.begin(), adopted_.end());
  bool changed = false;
  for (Inst* definition : definitions) {
    changed |= lowerTypesOf(definition);
    for (Inst* inst : ir::descendants(*definition)) changed |= lowerTypesOf(inst);
  }
  payloads_.settle([&](Inst* type) { return lower(type); });
  return changed;
}

} // namespace passproof::passes
