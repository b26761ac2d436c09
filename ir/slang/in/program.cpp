#include "passproof/ir/slang/in/program.h"

#include <algorithm>
#include <string>
#include <utility>

#include "passproof/ir/constants.h"
#include "passproof/ir/slang/in/body.h"
#include "passproof/ir/slang/in/flow.h"
#include "passproof/ir/slang/in/footprint.h"
#include "passproof/ir/types.h"

namespace passproof::ir::slang::in {
namespace {

const Term* scopeInside(Terms& terms, const Term* definition) {
  return terms.intern(
      {.kind = Term::Kind::Scope, .node = definition->node, .scope = definition->scope});
}

/// Such a function is imported once for each length, as Slang will specialise it.
bool takesAnyLength(const Type& parameter) {
  return withoutPointer(parameter).shape == Type::Shape::Unsized;
}

/// Barriers observe shared memory word by word.
bool holdsTags(const Type& type) {
  if (type.isTagged()) return true;
  return (type.element != nullptr && holdsTags(*type.element)) ||
         std::ranges::any_of(type.members, [](const Type* member) { return holdsTags(*member); });
}

bool isWritable(const Value& pointer) {
  if (isByAddress(pointer)) return true;
  const Space space = spaceOf(pointer.inst->type());
  return space != Space::Uniform && space != Space::Push && space != Space::Input;
}

} // namespace

std::optional<bool> isOfCore(const Node& func) {
  for (const Node* node = &func; node != nullptr; node = node->owner) {
    for (const char* linkage : {"export", "import"}) {
      const Node* mark = node->decoration(linkage);
      if (mark != nullptr) return (*mark)[0].op.find("_S4core") != std::string_view::npos;
    }
  }
  return std::nullopt;
}

std::vector<const Node*> parametersIn(const Node& node) {
  if (node.children.empty())
    refuse(node, std::string(node.op) + " " + node.sourceName() + " with no body");
  std::vector<const Node*> parameters;
  for (const Node* child : (node.is("block") ? node : *node.children.front()).children) {
    if (!child->is("param")) break;
    parameters.push_back(child);
  }
  return parameters;
}

const Instance& Program::instantiate(const Term* definition, const Type& result,
                                     const std::vector<Value>& arguments, Tracking tracking) {
  Signature signature;
  std::vector<Inst*> types;
  for (const Value& argument : arguments) {
    types.push_back(argument.inst->type());
    signature.emplace_back(argument.type, types.back(), argument.handles);
  }
  const auto [found, isNew] = instances_.try_emplace({definition, tracking, std::move(signature)});
  Instance& instance = found->second;
  if (!isNew) return instance;

  const Budget::Step step(context_.budget);
  if (result.ir == nullptr) refuse(*definition->node, "a function that returns a pointer");
  instance.result = &result;
  instance.func = makeFunc(atEnd(context_.module.root()), definition->node->sourceName() + "_",
                           result.term->is("Void") ? voidType(context_.module) : result.ir, types);
  std::vector<Value> parameters = arguments;
  std::size_t index = 0;
  for (Inst* given : instance.func->params()) {
    Value& value = parameters[index++];
    if (value.handles == nullptr || !value.type->term->is("Enum")) value.inst = given;
  }
  const Tracking outer = std::exchange(tracking_, tracking);
  instance.handles =
      importCode(*this, scopeInside(context_.terms, definition), instance, parameters);
  tracking_ = outer;
  return instance;
}

/// An argument of another type than its pointer parameter goes through a copy, as in Slang.
/// `copies` gets each one that must be written back, after its original.
Value Program::pass(Values& values, Value argument, const Type& type, Tracking tracking,
                    std::vector<std::pair<Value, Value>>& copies) {
  using enum Type::Shape;
  const bool isVariable = argument.type->shape == Pointer && !isByAddress(argument);
  if (takesAnyLength(type) || (type.shape == Address && isVariable)) return argument;
  if (type.shape != Pointer) {
    Value value = values.convert(argument, type);
    if (!type.holdsHandles) value.handles = nullptr;
    return value;
  }
  if (argument.type->shape == Address) argument = values.follow(argument);
  if (argument.type->shape == Handle) argument = parameters_.open(values, argument);
  const bool isBorrowed = type.term->is("BorrowInParam");
  const bool fits = &pointeeOf(argument) == type.element ||
                    (type.element->ir != nullptr && pointeeOf(argument).ir == type.element->ir &&
                     !argument.type->term->isOpen);
  // Only locals have tangents, and a call that is not differentiated clears those that it is given.
  const bool needsOwn =
      (tracking != Tracking::None || tracking_ != Tracking::None) && holdsFloats(*type.element) &&
      !type.term->is("RefParam") &&
      (isBorrowed || isByAddress(argument) || spaceOf(argument.inst->type()) != Space::Function);
  if (fits && !needsOwn) return {&type, argument.inst, argument.handles};
  const Value copy = values.variable(*type.element);
  if (!type.term->is("OutParam")) values.store(copy, values.load(argument));
  if (!isBorrowed && isWritable(argument)) copies.emplace_back(argument, copy);
  return copy;
}

Called Program::callBody(Values& values, const Term* callee, const std::vector<Value>& arguments,
                         Tracking tracking) {
  const Node& func = *callee->node;
  const Type& result = context_.types.of(context_.evaluator.resultTypeOf(func, callee->scope));
  const Term* scope = scopeInside(context_.terms, callee);
  const std::vector<const Node*> parameters = parametersIn(func);
  if (parameters.size() != arguments.size())
    refuse(func, "a call with a wrong number of arguments");

  std::vector<Value> passed;
  std::vector<Inst*> insts;
  std::vector<std::pair<Value, Value>> copies;
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const Type& type = context_.typeOf(*parameters[index], scope);
    Value& value = passed.emplace_back(pass(values, arguments[index], type, tracking, copies));
    // A memory order must be known where it is used, so a core function is imported for each.
    if (type.term->is("Enum") && value.inst->is(Op::Const) && isOfCore(func) != false) {
      value.handles = context_.terms.integer(type.term, value.inst->bits());
    }
    insts.push_back(value.inst);
  }
  const Instance& instance = instantiate(callee, result, passed, tracking);
  Inst* returned = values.builder().call(instance.func, insts);
  for (const auto& [original, copy] : copies) values.store(original, values.load(copy));
  return {result.term->is("Void") ? values.nothing() : Value{&result, returned, instance.handles},
          returned, std::move(passed)};
}

Value Program::call(Values& values, const Term* callee, const std::vector<Value>& arguments,
                    const Type& result) {
  if (callee == nullptr) throw Unsupported("a call of a chosen function");
  if (!callee->defines("func")) return derivatives_.call(values, callee, arguments, result);
  const Node& func = *callee->node;
  if (func.children.empty() && func.decoration("intrinsicOp") != nullptr) {
    return callIntrinsic(values, func,
                         context_.types.of(context_.evaluator.resultTypeOf(func, callee->scope)),
                         arguments);
  }
  if (func.children.empty() && func.sourceName() == "__spvDebugBreak") return values.nothing();
  return callBody(values, callee, arguments, tracking_).result;
}

Value Program::parameter(Values& values, const Node& declared, const Node* entry) {
  const Type& type = context_.typeOf(declared, nullptr);
  if (RayStage* rays = varyings_->rays()) {
    if (const std::optional<Value> variable = rays->variableFor(declared, withoutPointer(type)))
      return type.shape == Type::Shape::Pointer ? Value{&type, variable->inst}
                                                : values.load(*variable);
  }
  if (type.term->is("OutParam") || type.term->is("BorrowInOutParam")) {
    return varyings_->output(values, declared, type);
  }
  const Type& held = withoutPointer(type);
  const Value value = Varyings::takes(declared) ? varyings_->read(values, declared, held)
                                                : parameters_.read(values, declared, entry, held);
  if (&held == &type) return value;
  const Value copy = values.variable(held);
  values.store(copy, value);
  return copy;
}

Value Program::variable(const Term* definition) {
  if (const auto found = variables_.find(definition); found != variables_.end()) {
    return found->second;
  }
  const Node& node = *definition->node;
  const Type& type = context_.typeOf(node, definition->scope);
  if (definition->isOpen || type.shape != Type::Shape::Pointer || type.element->ir == nullptr) {
    refuse(node, "a static variable of this type");
  }
  if (definition->holdsEnum) context_.result.caveats.enumsLookAlike = true;
  const bool hasRate = node.type().is("RateQualified");
  if (hasRate && !node.type()[0].is("GroupShared")) {
    refuse(node, "a variable with the rate " + std::string(node.type()[0].op));
  }
  if (hasRate && holdsTags(*type.element)) {
    refuse(node, "groupshared memory that holds an existential or a result");
  }
  Inst* pointer = ptrType(type.element->ir, hasRate ? Space::Workgroup : Space::Private);
  const Value variable{&type, makeGlobal(context_.module, node.sourceName(), pointer),
                       type.holdsHandles ? context_.handles.newCell() : nullptr};
  variables_.emplace(definition, variable);
  if (node.decoration("vulkanHitAttributes") != nullptr && varyings_->rays() != nullptr)
    varyings_->rays()->addAttributes(variable);

  if (!node.children.empty()) {
    const Instance& instance = instantiate(definition, *type.element, {}, Tracking::None);
    // The language lets it run early, late or never, and Slang drops it with the last use.
    if (const Footprint touched = footprintOf(*instance.func, context_.budget);
        touched.hasOtherEffects || !touched.writes.globals.empty()) {
      refuse(node, "a static whose initialiser has side effects");
    }
    context_.handles.store(variable.handles, *type.element, instance.handles);
    initialisers_.emplace(node.line, Initialiser{variable, &instance});
  }
  return variable;
}

std::uint32_t Program::tagOf(const Term* element) {
  return tags_.try_emplace(element, static_cast<std::uint32_t>(tags_.size() + 1)).first->second;
}

Inst* Program::importEntryPoint(const Node& entry, bool isAlone) {
  const Node& mark = *entry.decoration("entryPoint");

  for (const char* mode : {"fpDenormalPreserve", "fpDenormalFlushToZero"}) {
    if (entry.decoration(mode) != nullptr) refuse(entry, mode);
  }
  Module& module = context_.module;
  const std::string name(isAlone && !context_.options.keepsEntryName ? "main" : mark[1].op);
  Inst* wrapper = makeFunc(atEnd(module.root()), name, voidType(module), {});
  varyings_ = std::make_unique<Varyings>(context_, entry, wrapper);
  instances_.clear();
  variables_.clear();
  initialisers_.clear();

  Values values(context_, atEnd(wrapper->firstChild()));
  std::vector<Value> arguments;
  for (const Node* declared : parametersIn(entry))
    arguments.push_back(parameter(values, *declared, &entry));
  const Term* callee = context_.evaluator.evaluate(entry, nullptr);
  varyings_->finish(values, callBody(values, callee, arguments, Tracking::None).result);
  values.builder().ret();

  Builder builder(atStart(wrapper->firstChild()));
  for (const auto& [line, initialiser] : initialisers_) {
    Inst* first = builder.call(initialiser.instance->func, {});
    if (!first->type()->is(Op::VoidType)) builder.store(initialiser.variable.inst, first);
  }
  return wrapper;
}

void Program::importEntryPoints() {
  std::vector<const Node*> entries = context_.source.syntax.entryPoints();
  std::erase_if(entries,
                [](const Node* entry) { return entry->decoration("entryPoint") == nullptr; });
  if (entries.empty()) throw Unsupported("a snapshot with no entry point");
  std::vector<Inst*> wrappers;
  wrappers.reserve(entries.size());
  for (const Node* entry : entries)
    wrappers.push_back(importEntryPoint(*entry, entries.size() == 1));

  parameters_.finish(wrappers);
}

} // namespace passproof::ir::slang::in
