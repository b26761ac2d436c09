#include "passproof/ir/slang/out/forms.h"

#include <algorithm>

#include "passproof/ir/generics.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"

namespace passproof::ir::slang::out {
namespace {

/// Slang opens an existential argument by itself, if it is the only one that decides a constrained
/// type parameter.
bool isInferredFromOneArgument(const Inst& func, const Inst* param) {
  const std::vector<Inst*> generics = genericParamsOf(func);
  const bool isConstrained = std::ranges::any_of(generics, [&](const Inst* other) {
    return other->type()->is(Op::TableType) && other->type()->operand(1) == param;
  });
  std::vector<Inst*> params = paramsOf(func.type());
  std::erase_if(params, [&](const Inst* type) { return !mentions(*type, *param); });
  return isConstrained && params.size() == 1 && params.front() == param;
}

} // namespace

void markForm(Inst* definition, std::string_view form, InstSpan operands) {
  std::vector<Inst*> all{definition->module().string(form)};
  all.insert(all.end(), operands.begin(), operands.end());
  definition->decorate(Op::Written, all);
}

const Inst* findForm(const Inst& definition, std::string_view form, const Inst* subject) {
  for (const Inst* hint : definition.decorations()) {
    if (!hint->is(Op::Written) || hint->operand(0)->name() != form) continue;
    if (subject == nullptr || (hint->operandCount() > 1 && hint->operand(1) == subject))
      return hint;
  }
  return nullptr;
}

void refuse(const std::string& construct, const Inst* place) {
  throw Unsupported("Slang source cannot say " + construct,
                    place != nullptr ? place->position() : Position{});
}

bool isEnum(Inst* type) {
  type = resolve(type);
  if (!type->is(Op::Struct) || findForm(*type, kEnumForm) == nullptr) return false;
  const std::vector<Member> fields = fieldsOf(type);
  return type->parent()->is(Op::Module) && fields.size() == 1 && fields[0].type->is(Op::IntType);
}

Inst* optionalContent(Inst* type) {
  type = resolve(type);
  if (!type->is(Op::AnyType)) return nullptr;
  Inst* interface = type->operand(0);
  const Inst* definition = instanceOf(interface).definition;
  if (findForm(*definition, kOptionalForm) == nullptr) return nullptr;
  if (!interface->is(Op::Specialize) || interface->operandCount() != 2 ||
      !definition->body().empty()) {
    refuse("an optional that is not an empty interface over one type", definition);
  }
  return interface->operand(1);
}

bool isOpened(Inst* type) {
  type = resolve(type);
  if (type->is(Op::Lookup) && type->type()->is(Op::TypeKind))
    return isOpened(conformerOf(*type->operand(0)));
  return type->is(Op::TypeOf);
}

bool mentions(const Inst& value, const Inst& part) {
  if (&value == &part) return true;
  // An associated type is reached through a table, and belongs to that table's type.
  if (value.is(Op::Param) && value.type()->is(Op::TableType)) return mentions(*value.type(), part);
  return value.has(Hoistable) && std::ranges::any_of(value.operands(), [&](const Inst* operand) {
           return mentions(*operand, part);
         });
}

bool mentionsOpened(Inst* type) {
  type = resolve(type);
  if (type->is(Op::TypeOf) || type->is(Op::TableOf)) return true;
  return type->has(Hoistable) && std::ranges::any_of(type->operands(), mentionsOpened);
}

bool isCallable(Inst* callee) {
  if (!mentionsOpened(callee)) return true;
  Inst* result = resultOf(callee->type());
  if (mentionsOpened(result) && !isOpened(result)) return false;
  if (callee->is(Op::Lookup)) {
    Inst* self = conformerOf(*callee->operand(0));
    std::vector<Inst*> params = paramsOf(callee->type());
    if (receiverOf(requirementOf(*callee)) != Receiver::None) {
      params.erase(params.begin());
    } else if (!self->is(Op::TypeOf)) {
      return false;
    }
    return isOpened(self) && std::ranges::none_of(params, mentionsOpened);
  }
  const Instance instance = instanceOf(callee);
  if (instance.definition == nullptr || !instance.definition->is(Op::Func)) return false;
  return std::ranges::all_of(genericParamsOf(*instance.definition), [&](Inst* param) {
    Inst* argument = instance.substitute(param);
    if (!param->type()->is(Op::TypeKind) || !mentionsOpened(argument)) {
      return param->type()->is(Op::TableType) || !mentionsOpened(argument);
    }
    return isOpened(argument) && isInferredFromOneArgument(*instance.definition, param);
  });
}

std::vector<Inst*> genericParamsOf(const Inst& definition) {
  const Inst* generic = definition.parent();
  if (generic == nullptr || !generic->is(Op::Generic)) return {};
  std::vector<Inst*> params = genericParamsOf(*generic);
  // A generic that is still being built yields nothing yet.
  const bool yieldsTable = generic->operand(0) != nullptr && generic->operand(0)->is(Op::Table);
  for (Inst* param : generic->params()) {
    if (!yieldsTable || param->isUsed() || param->type()->is(Op::TableType))
      params.push_back(param);
  }
  return params;
}

Receiver receiverOf(const Inst& requirement) {
  const Inst* self = requirement.parent()->firstChild();
  const Inst* type = requirement.operand(1);
  if (!type->is(Op::FuncType) || type->operandCount() < 2) return Receiver::None;
  if (type->operand(1) == self) return Receiver::Value;
  return pointeeOf(type->operand(1)) == self ? Receiver::Mutating : Receiver::None;
}

const Inst& requirementOf(const Inst& lookup) {
  return *findRequirement(interfaceThrough(lookup.operand(0)).definition, lookup.operand(1));
}

bool isProperty(const Inst& requirement) {
  const Inst* type = requirement.operand(1);
  return findForm(*requirement.parent(), kPropertyForm, requirement.operand(0)) != nullptr &&
         receiverOf(requirement) == Receiver::Value && type->operandCount() == 2 &&
         !type->operand(0)->is(Op::VoidType);
}

Inst* conformerOf(const Inst& table) {
  const Inst* type = resolve(table.type());
  if (!type->is(Op::TableType)) refuse("the id of a table", &table);
  return type->operand(1);
}

const Inst* homeEntryOf(const Inst& func) {
  if (!func.is(Op::Func) || func.decoration(Op::EntryPoint) != nullptr) return nullptr;
  const Inst* home = nullptr;
  for (const Inst* user : realUsers(func)) {
    if (user->is(Op::Call) && user->operand(0) == &func) continue;
    if (!user->is(Op::Entry) || home != nullptr || user->parent()->parent() != func.parent()) {
      return nullptr;
    }
    home = user;
  }
  return home;
}

} // namespace passproof::ir::slang::out
