#include <algorithm>
#include <map>

#include "passproof/ir/generics.h"
#include "passproof/ir/slang/out/declarations.h"
#include "passproof/ir/slang/out/forms.h"
#include "passproof/ir/slang/out/function.h"
#include "passproof/ir/types.h"

namespace passproof::ir::slang::out {
namespace {

const Inst* interfaceDefinitionOf(const Inst& table) {
  return instanceOf(table.type()->operand(0)).definition;
}

/// Whether some generic arguments could make the two types one.
bool mayCoincide(Inst* left, Inst* right) {
  const auto isOpen = [](const Inst* value) {
    return value->is(Op::Param) || value->is(Op::Lookup) || value->has(Pure);
  };
  if (left == right || isOpen(left) || isOpen(right)) return true;
  if (left->op() != right->op() || !left->has(Hoistable) || left->operandCount() == 0 ||
      left->operandCount() != right->operandCount()) {
    return false;
  }
  return std::ranges::equal(left->operands(), right->operands(), mayCoincide);
}

} // namespace

const Inst* homeStructOf(const Inst& table) {
  Inst* type = conformerOf(table);
  if (!isStruct(type) || isEnum(type) || findForm(table, kExtensionForm) != nullptr) return nullptr;
  // It has to hold for exactly the struct's own parameters.
  const Instance instance = instanceOf(type);
  std::vector<Inst*> arguments = genericParamsOf(*instance.definition);
  for (Inst*& argument : arguments) argument = instance.substitute(argument);
  return arguments == genericParamsOf(table) ? instance.definition : nullptr;
}

void DeclarationWriter::requireNoOverlap() const {
  for (auto table = tables_.begin(); table != tables_.end(); ++table) {
    for (auto other = tables_.begin(); other != table; ++other) {
      if (interfaceDefinitionOf(**table) == interfaceDefinitionOf(**other) &&
          mayCoincide(conformerOf(**table), conformerOf(**other))) {
        refuse("two tables for one type and interface", *table);
      }
    }
  }
}

/// Each specialisation's member is a global of its own, and they share one declaration.
std::vector<Passage> DeclarationWriter::staticMembers(const Inst& type) {
  std::vector<Passage> members;
  std::map<std::uint32_t, std::vector<const Inst*>> globalsByKey;
  for (const Inst* global : definitions_) {
    const Inst* hint = global->is(Op::Global) ? findForm(*global, kStaticForm) : nullptr;
    if (hint == nullptr || hint->operandCount() != 3 || !hint->operand(2)->is(Op::Key) ||
        instanceOf(resolve(hint->operand(1))).definition != &type) {
      continue;
    }
    std::vector<const Inst*>& twins = globalsByKey[hint->operand(2)->id()];
    for (const Inst* twin : twins) {
      if (twin->type() != global->type() || twin->operands() != global->operands() ||
          sameType(findForm(*twin, kStaticForm)->operand(1), hint->operand(1))) {
        refuse("two declarations of one static member", global);
      }
    }
    if (twins.empty()) {
      members.push_back(
          {.head = "static " + variableTail(*global, speller_.name(*hint->operand(2)))});
    }
    twins.push_back(global);
  }
  return members;
}

Passage DeclarationWriter::structure(Inst& type) {
  std::vector<Passage> members = staticMembers(type);
  for (const Inst* field : type.children()) {
    if (field->operand(1)->is(Op::UnsizedType)) refuse("a field that has no length", field);
    members.push_back(
        {.head = speller_.type(field->operand(1)) + " " + speller_.name(*field->operand(0)) + ";"});
  }
  std::vector<std::string> interfaces;
  for (Inst* table : tables_) {
    if (homeStructOf(*table) != &type) continue;
    interfaces.push_back(speller_.reference(table->type()->operand(0)));
    addMembers(members, *table);
  }
  std::string head = "struct " + speller_.name(type) + speller_.genericParams(type);
  if (!interfaces.empty()) head += " : " + joined(interfaces);
  return braced(head + speller_.whereClauses(type), members);
}

Passage DeclarationWriter::extension(Inst& table) {
  Inst* type = conformerOf(table);
  const bool isConstrained = std::ranges::any_of(genericParamsOf(table), [&](const Inst* param) {
    return param->type()->is(Op::TableType) && conformerOf(*param) == type;
  });
  if (bitWidth(type) == 0 && !isStruct(type) && !(type->is(Op::Param) && isConstrained)) {
    refuse("a table for a type that cannot be extended", &table);
  }
  for (const Inst* param : genericParamsOf(table)) {
    if (!param->type()->is(Op::TableType) && !mentions(*type, *param)) {
      refuse("a generic table whose type does not decide its arguments", &table);
    }
  }
  std::string head = "extension" + speller_.genericParams(table);
  head += " " + speller_.type(type);
  head += " : " + speller_.reference(table.type()->operand(0));
  head += speller_.whereClauses(table);
  std::vector<Passage> members;
  addMembers(members, table);
  return braced(head, members);
}

void DeclarationWriter::addMembers(std::vector<Passage>& members, Inst& table) {
  for (const Inst* entry : table.children()) {
    const Inst& requirement = *findRequirement(table.type()->operand(0), entry->operand(0));
    const std::string name = speller_.name(*entry->operand(0));
    Inst* value = entry->operand(1);
    Inst* declared = requirement.operand(1);
    if (declared->is(Op::FuncType)) {
      members.push_back(method(requirement, *entry));
    } else if (declared->is(Op::TypeKind)) {
      if (resolve(value)->is(Op::AnyType)) refuse("an existential as an associated type", entry);
      members.push_back({.head = "typealias " + name + " = " + speller_.type(value) + ";"});
    } else if (!declared->is(Op::TableType)) {
      members.push_back({.head = "static const " + speller_.type(value->type()) + " " + name +
                                 " = " + speller_.value(value).inContext() + ";"});
    }
  }
}

Passage DeclarationWriter::method(const Inst& requirement, const Inst& entry) {
  Inst* func = entry.operand(1);
  const bool hasThis = receiverOf(requirement) != Receiver::None;
  std::vector<std::string> names;
  std::vector<Passage> body;
  std::string attributes;
  if (homeEntryOf(*func) == &entry) {
    FunctionWriter writer(speller_, effects_, *func, hasThis);
    names = writer.paramNames();
    body = writer.body();
    attributes = attributesOf(*func);
  } else {
    // The function has other uses, so it stands alone and the method calls it.
    names = spareNames(requirement);
    std::vector<std::string> arguments = names;
    if (hasThis) arguments.insert(arguments.begin(), "this");
    const bool returns = !resolve(resultOf(func->type()))->is(Op::VoidType);
    body.push_back({.head = (returns ? "return " : "") + speller_.reference(func) + "(" +
                            joined(arguments) + ");"});
  }
  const std::string head = methodHead(requirement, func->type(), names).head;
  if (isProperty(requirement)) return braced(head, {braced(attributes + "get", body)});
  return braced(attributes + head, body);
}

} // namespace passproof::ir::slang::out
