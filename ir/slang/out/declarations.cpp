#include "passproof/ir/slang/out/declarations.h"

#include <algorithm>

#include <fmt/core.h>

#include "passproof/ir/constants.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/slang/out/forms.h"
#include "passproof/ir/slang/out/function.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"

namespace passproof::ir::slang::out {
namespace {

bool isOptionalInterface(Inst* interface) {
  return findForm(*instanceOf(interface).definition, kOptionalForm) != nullptr;
}

void requireOwnBinding(const Inst& buffer) {
  for (const Inst* other = buffer.next(); other != nullptr; other = other->next()) {
    const Inst* binding = other->decoration(Op::Binding);
    if (binding != nullptr && binding->operands() == buffer.decoration(Op::Binding)->operands()) {
      refuse("two buffers on one binding", other);
    }
  }
}

} // namespace

std::string attributesOf(const Inst& func) {
  if (func.decoration(Op::NoInline) != nullptr) return "[noinline] ";
  return findForm(func, kInlineForm) != nullptr ? "[ForceInline] " : "";
}

DeclarationWriter::DeclarationWriter(const Module& module)
    : module_(&module), speller_(module), effects_(module),
      definitions_(descendants(*module.root())) {
  std::erase_if(definitions_, [](const Inst* inst) {
    return !inst->parent()->is(Op::Module) && !inst->parent()->is(Op::Generic);
  });
  // Slang needs no order, and a reader looks for the entry points at the end.
  const std::vector<Inst*> roots = module.roots();
  for (Inst* root : roots) std::erase(definitions_, root);
  definitions_.insert(definitions_.end(), roots.begin(), roots.end());
  for (Inst* definition : definitions_) {
    if (definition->is(Op::Table) && !isOptionalInterface(definition->type()->operand(0))) {
      tables_.push_back(definition);
    }
  }
}

std::vector<Passage> DeclarationWriter::writeAll() {
  if (module_->roots().empty()) refuse("a module with no entry point");
  requireNoOverlap();
  std::vector<Passage> passages;
  std::vector<std::pair<std::size_t, Inst*>> enums;
  for (Inst* definition : definitions_) {
    if (definition->is(Op::Global) || definition->is(Op::SpecConst)) {
      if (Passage line = global(*definition); !line.head.empty()) passages.push_back(line);
    } else if (definition->is(Op::Struct) && isEnum(definition)) {
      enums.emplace_back(passages.size(), definition);
      passages.emplace_back();
    } else if (definition->is(Op::Struct)) {
      passages.push_back(structure(*definition));
    } else if (definition->is(Op::Interface) && !isOptionalInterface(definition)) {
      passages.push_back(interface(*definition));
    } else if (std::ranges::count(tables_, definition) != 0) {
      if (homeStructOf(*definition) == nullptr) passages.push_back(extension(*definition));
    } else if (definition->is(Op::Func) && homeEntryOf(*definition) == nullptr) {
      for (Passage& part : function(*definition)) passages.push_back(std::move(part));
    }
  }
  // Only now is it known which of their values have a name.
  for (const auto& [index, type] : enums) {
    const std::string names = joined(speller_.enumerators(type));
    passages[index].head =
        fmt::format("enum {} : {} {{ {} }}", speller_.name(*type),
                    speller_.type(fieldsOf(type).front().type), names.empty() ? "A" : names);
  }
  return passages;
}

/// `T name = first;`
std::string DeclarationWriter::variableTail(const Inst& global, const std::string& name) {
  Inst* type = global.is(Op::Global) ? pointeeOf(global.type()) : global.type();
  const Expression first =
      global.operandCount() != 0 ? speller_.value(global.operand(0)) : speller_.zero(type);
  return speller_.type(type) + " " + name + " = " + first.inContext() + ";";
}

/// Empty for a static member, which its struct declares.
Passage DeclarationWriter::global(Inst& global) {
  const std::string name = speller_.name(global);
  if (global.is(Op::SpecConst)) {
    const Inst* id = global.decoration(Op::SpecId);
    const std::string head =
        id != nullptr ? fmt::format("[vk::constant_id({})]", knownBits(*id->operand(0))) : "static";
    return {.head = head + " const " + variableTail(global, name)};
  }
  const Space space = spaceOf(global.type());
  Inst* type = resolve(pointeeOf(global.type()));
  if (const Inst* member = findForm(global, kStaticForm)) {
    if (space != Space::Private || member->operandCount() != 3 || !isStruct(member->operand(1)) ||
        isEnum(member->operand(1)) || !member->operand(2)->is(Op::Key)) {
      refuse("a static member that is no private global with a struct and a key", &global);
    }
    return {};
  }
  if (space == Space::Private) return {.head = "static " + variableTail(global, name)};
  if (space == Space::Workgroup && global.operandCount() == 0) {
    return {.head = "groupshared " + speller_.type(type) + " " + name + ";"};
  }
  if (space != Space::Storage || !type->is(Op::UnsizedType) || !isScalar(type->operand(0)) ||
      bitWidth(type->operand(0)) != 32 ||
      (type->operandCount() > 1 && literalBits(*type->operand(1)) != 4U)) {
    refuse("memory from outside that is no storage buffer of 32-bit numbers", &global);
  }
  requireOwnBinding(global);
  const Inst* binding = global.decoration(Op::Binding);
  const std::uint64_t set = knownBits(*binding->operand(0));
  return {.head =
              fmt::format("[vk::binding({}{})] {}StructuredBuffer<{}> {};",
                          knownBits(*binding->operand(1)), set != 0 ? fmt::format(", {}", set) : "",
                          global.decoration(Op::ReadOnly) != nullptr ? "" : "RW",
                          speller_.type(type->operand(0)), name)};
}

/// The names are those of the last parameters; one before them is `this`.
std::string DeclarationWriter::signature(const std::string& name, Inst* type,
                                         const std::vector<std::string>& names) {
  const std::vector<Inst*> params = paramsOf(type);
  std::vector<std::string> texts;
  for (std::size_t index = 0; index < names.size(); ++index) {
    Inst* param = params[params.size() - names.size() + index];
    Inst* pointee = pointeeOf(param);
    if (pointee != nullptr && spaceOf(param) != Space::Function && spaceOf(param) != Space::Private)
      refuse("a parameter that points to shared memory");
    texts.push_back(
        (pointee != nullptr ? "inout " + speller_.type(pointee) : speller_.type(param)) + " " +
        names[index]);
  }
  return speller_.type(resultOf(type)) + " " + name + "(" + joined(texts) + ")";
}

std::vector<Passage> DeclarationWriter::function(Inst& func) {
  if (func.decoration(Op::Export) != nullptr) refuse("an exported function", &func);
  FunctionWriter writer(speller_, effects_, func, false);
  const std::string name = speller_.name(func) + speller_.genericParams(func);
  std::string head = signature(name, func.type(), writer.paramNames());
  head += speller_.whereClauses(func);
  const Inst* entry = func.decoration(Op::EntryPoint);
  if (entry == nullptr) return {braced(attributesOf(func) + head, writer.body())};

  std::vector<std::string> sizes(entry->operandCount() == 0 ? 3 : 0, "1");
  for (Inst* size : entry->operands()) sizes.push_back(speller_.value(size).inContext());
  return {
      braced("[shader(\"compute\")] [numthreads(" + joined(sizes) + ")] " + head, writer.body())};
}

/// Names for the parameters of a method that has no body of its own.
std::vector<std::string> DeclarationWriter::spareNames(const Inst& requirement) const {
  const std::size_t count =
      paramsOf(requirement.operand(1)).size() - (receiverOf(requirement) == Receiver::None ? 0 : 1);
  std::vector<std::string> names;
  for (std::size_t number = 0; names.size() < count; ++number) {
    const std::string name =
        number < 3 ? std::string(1, "abc"[number]) : fmt::format("p{}", number);
    if (!speller_.isTaken(name)) names.push_back(name);
  }
  return names;
}

Passage DeclarationWriter::methodHead(const Inst& requirement, Inst* type,
                                      const std::vector<std::string>& names) {
  const std::string name = speller_.name(*requirement.operand(0));
  if (isProperty(requirement)) {
    return {.head = "property " + name + " : " + speller_.type(resultOf(type))};
  }
  const Receiver receiver = receiverOf(requirement);
  const char* kind = receiver == Receiver::Mutating ? "[mutating] " : "";
  return {.head = (receiver == Receiver::None ? "static " : kind) + signature(name, type, names)};
}

Passage DeclarationWriter::interface(Inst& interface) {
  if (interface.decoration(Op::Com) != nullptr) refuse("a COM interface", &interface);
  const auto boundsOf = [&](const Inst* subject) {
    std::vector<std::string> bounds;
    for (const Inst* requirement : interface.body()) {
      const Inst* type = requirement->operand(1);
      if (type->is(Op::TableType) && type->operand(1) == subject) {
        bounds.push_back(speller_.reference(type->operand(0)));
      }
    }
    return bounds.empty() ? "" : " : " + joined(bounds);
  };
  Inst* self = interface.firstChild();
  std::vector<Passage> members;
  for (const Inst* requirement : interface.body()) {
    Inst* key = requirement->operand(0);
    Inst* type = requirement->operand(1);
    if (type->is(Op::TypeKind)) {
      members.push_back({.head = "associatedtype " + speller_.name(*key) +
                                 boundsOf(lookup(self->next(), key)) + ";"});
    } else if (type->is(Op::FuncType)) {
      members.push_back(methodHead(*requirement, type, spareNames(*requirement)));
      members.back().head += isProperty(*requirement) ? " { get; }" : ";";
    } else if (type->is(Op::IntType) || type->is(Op::BoolType)) {
      members.push_back(
          {.head = "static const " + speller_.type(type) + " " + speller_.name(*key) + ";"});
    } else if (!type->is(Op::TableType)) {
      refuse("a constant requirement that is no integer or bool", requirement);
    } else if (const Inst* subject = type->operand(1);
               subject != self &&
               (!subject->is(Op::Lookup) || subject->operand(0) != self->next())) {
      refuse("a requirement that another type conform", requirement);
    }
  }
  std::string head = "interface " + speller_.name(interface) + speller_.genericParams(interface);
  head += boundsOf(self);
  return braced(head + speller_.whereClauses(interface), members);
}

} // namespace passproof::ir::slang::out
