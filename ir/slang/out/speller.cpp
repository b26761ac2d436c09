#include "passproof/ir/slang/out/speller.h"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "passproof/ir/constants.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/slang/out/forms.h"
#include "passproof/ir/slang/out/layout.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"

namespace passproof::ir::slang::out {
namespace {

/// Keywords, and the names from Slang's core module that printed code uses.
constexpr std::string_view kReservedWords =
    " abs acos acosh and as asin asinh associatedtype atan atan2 atanh bit_cast bitfieldExtract"
    " bitfieldInsert bool break case catch ceil clamp class const continue cos cosh countbits "
    "default"
    " defer discard do double each else enum exp exp2 expand export extension extern false"
    " firstbithigh firstbitlow float floor fma fmod for func get getCount groupshared half hasValue"
    " if import in inline inout int interface internal is isinf isnan let log log2 matrix max min"
    " module namespace new none nullptr operator Optional or out pow private property public ref"
    " return reversebits round rsqrt select set shared sign sin sinh sizeof sqrt static struct "
    "switch"
    " tan tanh This this throw true trunc try typealias typedef uint uniform using value var vector"
    " void where while x y z w ";

bool isReservedWord(const std::string& name) {
  if (kReservedWords.find(" " + name + " ") != std::string_view::npos) return true;
  // Generic parameters, and types such as `uint2` and `int8_t`.
  const std::string stem = name.substr(0, name.find_first_of("0123456789"));
  return stem == "T" || stem == "N" || name == "U" || name == "M" || stem == "uint" ||
         stem == "int" || stem == "float" || stem == "bool" || stem == "half" || stem == "double";
}

std::string identifierFrom(const Inst& inst) {
  // What a generic yields goes by the generic's name.
  const Inst* named = &inst;
  while (named->parent()->is(Op::Generic) && named->parent()->operand(0) == named) {
    named = named->parent();
  }
  std::string name = named->name();
  if (inst.is(Op::Global) && (name == "in" || name == "out")) return name + "put";
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  const bool startsWell = !name.empty() && std::isalpha(static_cast<unsigned char>(name[0])) != 0;
  return startsWell ? name : std::string(info(inst.op()).text) + "_" + name;
}

std::string scalarTypeName(Inst* type) {
  const unsigned width = bitWidth(type);
  if (isBoolLike(type)) return "bool";
  if (isFloatLike(type)) return width == 32 ? "float" : width == 16 ? "half" : "double";
  const std::string stem = isSigned(type) ? "int" : "uint";
  return width == 32 ? stem : fmt::format("{}{}_t", stem, width);
}

bool isConstraintOn(const Inst& param, const Inst* subject) {
  return param.type()->is(Op::TableType) && param.type()->operand(1) == subject;
}

} // namespace

Speller::Speller(const Module& module) : module_(&module) {
  const std::vector<Inst*> insts = descendants(*module.root());
  for (const Inst* root : module.roots()) chooseName(*root);
  for (const Inst* inst : insts) {
    if (inst->is(Op::Struct) || inst->is(Op::Interface) || inst->is(Op::Func) ||
        inst->is(Op::Global) || inst->is(Op::SpecConst) || inst->is(Op::Key)) {
      chooseName(*inst);
    }
    if (inst->is(Op::HasValue)) {
      Inst* interface = resolve(inst->operand(0)->type())->operand(0);
      testedInterfaces_.insert(instanceOf(interface).definition->id());
    }
    if (!inst->is(Op::Call)) continue;
    for (const auto& [param, argument] : instanceOf(inst->operand(0)).bindings) {
      if (param->is(Op::Param) && isOpened(argument)) inferred_.insert(param->id());
    }
  }
}

void Speller::chooseName(const Inst& inst) {
  if (names_.contains(inst.id())) return;
  const std::string stem = identifierFrom(inst);
  std::string name = isReservedWord(stem) ? "my_" + stem : stem;
  for (unsigned count = 2; !taken_.insert(name).second; ++count) {
    name = fmt::format("my_{}_{}", stem, count);
  }
  names_[inst.id()] = name;
}

std::string Speller::name(const Inst& inst) const {
  if (!inst.is(Op::Param)) return names_.at(inst.id());
  if (inst.parent()->is(Op::Interface)) return "This";
  if (!inst.parent()->is(Op::Generic)) refuse("a type that is a function's parameter", &inst);
  // By position, so that a struct and the generic table written inside it agree.
  const bool isType = inst.type()->is(Op::TypeKind);
  unsigned position = 0;
  for (const Inst* param : genericParamsOf(inst)) {
    if (param == &inst) break;
    if (isType ? param->type()->is(Op::TypeKind) : isScalar(param->type())) ++position;
  }
  if (position < 2) return {(isType ? "TU" : "NM")[position]};
  return fmt::format("{}{}", isType ? "T" : "N", position + 1);
}

bool Speller::mayBeEmpty(Inst* type) const {
  type = resolve(type);
  return type->is(Op::AnyType) &&
         testedInterfaces_.contains(instanceOf(type->operand(0)).definition->id());
}

std::string Speller::type(Inst* type) {
  type = resolve(type);
  switch (type->op()) {
  case Op::VoidType: return "void";
  case Op::BoolType:
  case Op::IntType:
  case Op::FloatType: return scalarTypeName(type);
  case Op::VectorType:
    if (!isScalar(type->operand(0)) || !memberCount(type)) refuse("a generic vector");
    return fmt::format("{}{}", scalarTypeName(type), laneCount(type));
  case Op::MatrixType:
    // Our columns are Slang's rows: both are what the first index picks.
    return fmt::format("{}{}x{}", scalarTypeName(type->operand(0)), knownBits(*type->operand(1)),
                       laneCount(type->operand(0)));
  case Op::ArrayType: {
    const std::string element = this->type(type->operand(0));
    return element + "[" + genericArgument(type->operand(1)) + "]";
  }
  case Op::UnsizedType: return this->type(type->operand(0)) + "[]";
  case Op::AnyType: {
    if (Inst* content = optionalContent(type)) {
      if (mentionsOpened(content)) refuse("an optional of an opened type");
      return "Optional<" + this->type(content) + ">";
    }
    const std::string interface = reference(type->operand(0));
    return mayBeEmpty(type) ? "Optional<" + interface + ">" : interface;
  }
  case Op::Param: return name(*type);
  case Op::TypeOf: return openedType(type);
  case Op::Lookup: {
    if (isOpened(type)) return openedType(type);
    const std::string owner = this->type(conformerOf(*type->operand(0)));
    return (owner == "This" ? "" : owner + ".") + name(*type->operand(1));
  }
  case Op::Struct:
  case Op::Specialize: return reference(type);
  default: break;
  }
  refuse(fmt::format("a value of a `{}` type", info(type->op()).text));
}

/// The interface that is all that Slang knows about it.
std::string Speller::openedType(Inst* type) {
  if (type->is(Op::TypeOf)) return reference(resolve(type->operand(0)->type())->operand(0));
  for (const Member& requirement : requirementsOf(type->operand(0))) {
    if (requirement.type->is(Op::TableType) && sameType(requirement.type->operand(1), type)) {
      return reference(requirement.type->operand(0));
    }
  }
  refuse("an existential's associated type that has no interface");
}

/// Those that a call leaves to inference must come last.
std::vector<Inst*> Speller::spelledParams(const Inst& definition) const {
  std::vector<Inst*> params;
  for (const bool isInferred : {false, true}) {
    for (Inst* param : genericParamsOf(definition)) {
      const bool isSpelled = !param->type()->is(Op::TableType);
      if (isSpelled && inferred_.contains(param->id()) == isInferred) params.push_back(param);
    }
  }
  return params;
}

std::string Speller::genericArgument(Inst* argument) {
  if (!argument->type()->is(Op::TypeKind)) {
    const Expression number = value(argument);
    return number.implicit.empty() ? number.at(Precedence::Sum) : number.implicit;
  }
  // Slang would not keep `I` apart from the types that it holds, as the IR does.
  if (resolve(argument)->is(Op::AnyType) && optionalContent(argument) == nullptr) {
    refuse("an existential type as a generic argument");
  }
  if (mentionsOpened(argument)) refuse("an opened type as a generic argument");
  return type(argument);
}

std::string Speller::reference(Inst* value) {
  const Instance instance = instanceOf(resolve(value));
  const Inst* definition = instance.definition;
  if (definition == nullptr || !names_.contains(definition->id())) {
    refuse("a generic that yields no struct, interface or function", value);
  }
  if (findForm(*definition, kOptionalForm) != nullptr) refuse("the opened type of an optional");
  std::vector<Inst*> arguments = spelledParams(*definition);
  for (Inst*& argument : arguments) argument = instance.substitute(argument);
  if (definition->is(Op::Func)) {
    arguments.erase(std::ranges::find_if(arguments, isOpened), arguments.end());
  }
  std::vector<std::string> texts;
  texts.reserve(arguments.size());
  for (Inst* argument : arguments) texts.push_back(genericArgument(argument));
  return name(*definition) + (texts.empty() ? "" : "<" + joined(texts) + ">");
}

std::string Speller::genericParams(const Inst& definition) {
  const std::vector<Inst*> all = genericParamsOf(definition);
  std::vector<std::string> texts;
  for (const Inst* param : spelledParams(definition)) {
    if (!param->type()->is(Op::TypeKind)) {
      if (isFloatLike(param->type())) refuse("a generic over a float", param);
      texts.push_back("let " + name(*param) + " : " + type(param->type()));
      continue;
    }
    std::vector<std::string> bounds;
    for (const Inst* other : all) {
      if (isConstraintOn(*other, param)) bounds.push_back(reference(other->type()->operand(0)));
    }
    texts.push_back(name(*param) + (bounds.empty() ? "" : " : " + joined(bounds, " & ")));
  }
  return texts.empty() ? "" : "<" + joined(texts) + ">";
}

std::string Speller::whereClauses(const Inst& definition) {
  std::string text;
  for (const Inst* param : genericParamsOf(definition)) {
    if (!param->type()->is(Op::TableType)) continue;
    Inst* subject = conformerOf(*param);
    // A known type needs no constraint: its table is found anyway.
    if (!subject->is(Op::Lookup)) continue;
    text += " where " + type(subject);
    text += " : " + reference(param->type()->operand(0));
  }
  return text;
}

} // namespace passproof::ir::slang::out
