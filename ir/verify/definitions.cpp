#include <set>
#include <unordered_set>

#include <fmt/core.h>

#include "passproof/ir/generics.h"
#include "passproof/ir/op_groups.h"
#include "passproof/ir/outside/sharing.h"
#include "passproof/ir/types.h"
#include "passproof/ir/verify/rules.h"
#include "passproof/ir/walk.h"

namespace passproof::ir::rules {
namespace {

/// Throws if `parts` leads from `value` on for ever, whether in a cycle or through ever new types.
template <typename Parts>
void requireEnd(Inst* value, const Parts& parts, const char* problem,
                std::unordered_set<const Inst*>& finished, unsigned depth = 0) {
  constexpr unsigned kMaxDepth = 256;
  constexpr std::size_t kMaxParts = 100'000;
  if (value == nullptr || finished.contains(value)) return;
  require(depth < kMaxDepth && finished.size() < kMaxParts, problem);
  for (Inst* part : parts(value)) requireEnd(part, parts, problem, finished, depth + 1);
  finished.insert(value);
}

std::vector<Inst*> containedTypes(Inst* type) {
  if (Inst* element = elementOf(type)) return {element};
  std::vector<Inst*> types;
  for (const Member& field : fieldsOf(type)) types.push_back(resolve(field.type));
  return types;
}

std::vector<Inst*> computedFrom(Inst* value) {
  if (value->is(Op::Lookup) || value->is(Op::Specialize)) {
    Inst* resolved = resolve(value);
    return resolved != value ? std::vector{resolved} : value->operands(1);
  }
  const bool computed = value->has(Pure) || value->is(Op::SpecConst) || value->is(Op::Composite);
  return computed ? value->operands() : std::vector<Inst*>();
}

bool isU32Literal(const Inst* value) {
  return value->is(Op::Const) && value->type() == u32Type(value->module());
}

void checkKeys(const Inst& parent) {
  std::unordered_set<const Inst*> keys;
  for (const Inst* member : parent.body()) {
    const Inst* key = member->operand(0);
    if (!key->is(Op::Key)) broken(quote(key) + " is no key");
    if (!keys.insert(key).second) broken("the key " + quote(key) + " appears twice");
  }
}

void checkField(const Inst& field) {
  Inst* type = field.operand(1);
  const bool isUnsizedEnd = type->is(Op::UnsizedType) && field.next() == nullptr;
  if (!isDataType(type) && !isUnsizedEnd) {
    broken(quote(type) + " is no type for this field");
  }
  const std::size_t count = field.operandCount();
  require(count == 2 || ((count == 3 || count == 5) && isU32Literal(field.operand(2))),
          "a layout is an offset, or an offset, a matrix stride and a bool");
  require(count < 5 || (isU32Literal(field.operand(3)) && field.operand(4)->is(Op::Const) &&
                        isBoolLike(field.operand(4)->type())),
          "a matrix layout is a stride and a bool");
}

void checkTable(Inst& table) {
  require(table.type()->is(Op::TableType), "a table's type is `table<INTERFACE, TYPE>`");
  checkKeys(table);
  for (const Member& requirement : requirementsOf(&table)) {
    const Inst* value = findEntry(table, requirement.key);
    if (value == nullptr) broken("the table has no entry for " + quote(requirement.key));
    if (!sameType(value->type(), requirement.type)) {
      requireType("the entry " + quote(requirement.key), value->type(), resolve(requirement.type));
    }
  }
}

void checkEntry(const Inst& entry) {
  const Inst* requirement = findRequirement(entry.parent()->type()->operand(0), entry.operand(0));
  require(requirement != nullptr, "the interface has no such requirement");
  require(!requirement->operand(1)->is(Op::TypeKind) || isDataType(entry.operand(1)),
          "an associated type is a type of data");
}

/// Outside a generic, its parameters and what it yields have names, but its other members do not.
void requirePublic(const Inst& user, const Inst& generic) {
  for (const Inst* value : realOperands(user)) {
    if (value->parent() == &generic && !value->is(Op::Param) && value != generic.operand(0)) {
      broken("what the generic yields shows its member " + quote(value) + " to the outside");
    }
  }
}

void checkGeneric(const Inst& generic) {
  const Inst* yielded = generic.operand(0);
  require(yielded->type() != nullptr, "a generic yields a type or a value");
  if (yielded->has(Hoistable)) return requirePublic(*yielded, generic);
  while (yielded->is(Op::Generic) && yielded->isInside(generic) &&
         yielded->operand(0)->parent() == yielded) {
    yielded = yielded->operand(0);
  }
  if (!yielded->isInside(generic)) return;
  if (yielded->storedType() != nullptr && yielded->storedType()->has(Hoistable)) {
    requirePublic(*yielded->storedType(), generic);
  }
  if (yielded->is(Op::Struct) || yielded->is(Op::Interface)) {
    for (const Inst* member : yielded->body()) requirePublic(*member, generic);
  }
}

void checkFunc(const Inst& func) {
  require(func.type()->is(Op::FuncType), "a function's type is `func(...) -> ...`");
  std::vector<Inst*> params;
  for (const Inst* param : func.params()) params.push_back(param->type());
  requireType("the function", func.type(), funcType(resultOf(func.type()), params));
  require(func.firstChild()->uses().empty(), "a function's first block cannot be a target");
}

void checkParam(const Inst& param) {
  Inst* parent = param.parent();
  Inst* type = param.type();
  if (parent->is(Op::Interface)) {
    const bool isFirst = param.previous() == nullptr;
    requireType("the parameter", type,
                isFirst ? typeKind(param.module()) : tableType(parent, parent->firstChild()));
  } else if (parent->is(Op::Generic)) {
    require(type->is(Op::TypeKind) || type->is(Op::TableType) || isScalar(type),
            "a generic's parameter is a type, a table or a scalar");
  } else if (parent->previous() != nullptr && !isDataType(type)) {
    broken(quote(type) + " cannot be passed to a block");
  }
}

std::vector<Inst*> plainParts(Inst* type) {
  type = resolve(type);
  require(!type->is(Op::TableType) && !type->is(Op::AnyType) && !type->is(Op::IdType),
          "tables, ids and existentials cannot come from outside");
  return containedTypes(type);
}

void checkGlobal(const Inst& global) {
  require(global.type()->is(Op::PtrType) && spaceOf(global.type()) != Space::Function,
          "a global's type is a pointer with a space, such as `ptr<u32, private>`");
  const Space space = spaceOf(global.type());
  Inst* pointee = pointeeOf(global.type());
  const bool bound = space == Space::Storage || space == Space::Uniform;
  require(bound == (global.decoration(Op::Binding) != nullptr),
          "storage and uniform buffers, and nothing else, have a `binding`");
  const bool isStaged = space == Space::Input || space == Space::Output;
  const bool isBuiltin = global.decoration(Op::Builtin) != nullptr;
  const bool isLocated = global.decoration(Op::Location) != nullptr;
  require(isStaged ? isBuiltin != isLocated : !isBuiltin && !isLocated,
          "inputs and outputs, and nothing else, have a `builtin` or a `location`");
  if (isBuffer(space) || isStaged) {
    require(global.operandCount() == 0, "memory from outside has no first value");
    std::unordered_set<const Inst*> finished;
    requireEnd(pointee, plainParts, "the type nests too deeply", finished);
  }
  if (global.operandCount() != 0)
    requireType("the first value", global.operand(0)->type(), pointee);
}

/// Nothing for a decoration that may stand on anything.
std::optional<Op> ownerFor(Op decoration) {
  switch (static_cast<DecorationOp>(decoration)) {
  case DecorationOp::Binding:
  case DecorationOp::Builtin:
  case DecorationOp::Location:
  case DecorationOp::ReadOnly:
  case DecorationOp::Aliased: return Op::Global;
  case DecorationOp::SpecId: return Op::SpecConst;
  case DecorationOp::Unroll: return Op::Loop;
  case DecorationOp::SequentialId: return Op::Table;
  case DecorationOp::Com: return Op::Interface;
  case DecorationOp::EntryPoint:
  case DecorationOp::Export:
  case DecorationOp::Contract:
  case DecorationOp::NoInline:
  case DecorationOp::ComWitness: return Op::Func;
  case DecorationOp::Sharing:
  case DecorationOp::Written: break;
  }
  return std::nullopt;
}

} // namespace

void checkAcyclic(Inst& inst) {
  const bool isValue = inst.has(Pure) || inst.is(Op::SpecConst);
  if (inst.is(Op::Struct)) {
    std::unordered_set<const Inst*> finished;
    requireEnd(&inst, containedTypes, "the struct contains itself, or nests too deeply", finished);
  } else if (isValue && !inst.parent()->is(Op::Block)) {
    std::unordered_set<const Inst*> finished;
    requireEnd(&inst, computedFrom, "the value depends on itself, or nests too deeply", finished);
  }
}

void checkDefinition(Inst& inst) {
  switch (static_cast<DefinitionOp>(inst.op())) {
  case DefinitionOp::Struct:
  case DefinitionOp::Interface: return checkKeys(inst);
  case DefinitionOp::Field: return checkField(inst);
  case DefinitionOp::Requirement: {
    Inst* type = inst.operand(1);
    return require(type->is(Op::TypeKind) || type->is(Op::FuncType) || isDataType(type),
                   "a requirement is a type, a function or data");
  }
  case DefinitionOp::Table: return checkTable(inst);
  case DefinitionOp::Entry: return checkEntry(inst);
  case DefinitionOp::Generic: return checkGeneric(inst);
  case DefinitionOp::Func: return checkFunc(inst);
  case DefinitionOp::Param: return checkParam(inst);
  case DefinitionOp::Global: return checkGlobal(inst);
  case DefinitionOp::SpecConst:
    require(isScalar(inst.type()), "a specialisation constant is a scalar");
    return requireType("the default", inst.operand(0)->type(), inst.type());
  case DefinitionOp::Module:
  case DefinitionOp::Key:
  case DefinitionOp::Block: return;
  }
}

void checkDecoration(const Inst& decoration) {
  const Inst& owner = *decoration.parent();
  const Op op = decoration.op();
  if (op == Op::Written) return require(decoration.operand(0)->is(Op::String), "expected a string");
  if (const std::optional<Op> wanted = ownerFor(op); wanted && !owner.is(*wanted)) {
    broken(fmt::format("this decoration belongs on a `{}`", info(*wanted).text));
  }
  require(op == Op::ComWitness || op == Op::Contract || owner.decoration(op) == &decoration,
          "the decoration is repeated");
  if (op == Op::EntryPoint || op == Op::Export || op == Op::SequentialId) {
    require(owner.parent() == owner.module().root(), "this decoration cannot be inside a generic");
  }
  if (op == Op::Sharing) {
    const Inst& access = *decoration.parent();
    require(access.is(Op::Load) || access.is(Op::Store), "only a load or a store is shared");
    const Inst& words = *decoration.operand(0);
    return require(words.is(Op::String) && outside::findSharing(words.name()),
                   "expected private, nonprivate, subgroup, workgroup or device");
  }
  if (op == Op::Builtin || op == Op::Contract) {
    for (const Inst* text : decoration.operands())
      require(text->is(Op::String), "expected a string");
    return;
  }
  if (op == Op::ComWitness) {
    const Inst* type = resolve(decoration.operand(0)->type());
    return require(type != nullptr && type->is(Op::TableType), "expected a table");
  }
  if (op == Op::EntryPoint) {
    requireType("the entry point", owner.type(), funcType(voidType(owner.module()), {}));
    require(decoration.operandCount() % 3 == 0, "a workgroup size has three parts");
  }
  for (const Inst* value : decoration.operands()) {
    const bool isSize = op == Op::EntryPoint && isScalar(value->type()) && isIntLike(value->type());
    require(isSize || isU32Literal(value), "expected a u32 literal");
  }
}

void checkUniqueness(const Module& module) {
  std::set<std::string_view> names;
  for (const Inst* root : module.roots()) {
    if (!names.insert(root->name()).second) report(*root, "another visible function has this name");
  }
  std::set<std::pair<std::uint32_t, std::uint64_t>> ids;
  for (const Inst* table : module.root()->children()) {
    const Inst* id = table->decoration(Op::SequentialId);
    if (id == nullptr) continue;
    if (!ids.emplace(resolve(table->type()->operand(0))->id(), id->operand(0)->bits()).second) {
      report(*table, "another table of this interface has the same id");
    }
  }
}

} // namespace passproof::ir::rules
