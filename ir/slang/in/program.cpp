#include "passproof/ir/slang/in/program.h"

#include <algorithm>
#include <string>
#include <unordered_set>
#include <utility>

#include "passproof/ir/constants.h"
#include "passproof/ir/slang/in/body.h"
#include "passproof/ir/slang/in/flow.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"

namespace passproof::ir::slang::in {
namespace {

constexpr std::int64_t kComputeStage = 6;

const Term* scopeInside(Terms& terms, const Term* definition) {
  return terms.intern(
      {.kind = Term::Kind::Scope, .node = definition->node, .scope = definition->scope});
}

/// Such a function is imported once for each length, as Slang will specialise it.
bool takesAnyLength(const Type& parameter) {
  const Type& array = parameter.shape == Type::Shape::Pointer ? *parameter.element : parameter;
  return array.shape == Type::Shape::Unsized;
}

/// Barriers observe shared memory word by word.
bool holdsTags(const Type& type) {
  if (type.isTagged()) return true;
  return (type.element != nullptr && holdsTags(*type.element)) ||
         std::ranges::any_of(type.members, [](const Type* member) { return holdsTags(*member); });
}

bool isWritable(const Value& pointer) {
  const Space space = spaceOf(pointer.inst->type());
  return space != Space::Uniform && space != Space::Push && space != Space::Input;
}

/// Whether a function, or one that it calls, writes anything but local variables.
bool writesOutside(const Inst& func, Budget& budget) {
  std::vector<const Inst*> pending{&func};
  std::unordered_set<const Inst*> seen{&func};
  while (!pending.empty()) {
    const std::vector<Inst*> insts = descendants(*pending.back());
    pending.pop_back();
    budget.spend(insts.size() / 16);
    for (const Inst* inst : insts) {
      if (inst->is(Op::Atomic) ||
          (inst->is(Op::Store) && spaceOf(inst->operand(0)->type()) != Space::Function)) {
        return true;
      }
      if (inst->is(Op::Call) && seen.insert(inst->operand(0)).second) {
        pending.push_back(inst->operand(0));
      }
    }
  }
  return false;
}

} // namespace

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
                                     const std::vector<Value>& arguments) {
  Signature signature;
  std::vector<Inst*> types;
  for (const Value& argument : arguments) {
    types.push_back(argument.inst->type());
    signature.emplace_back(argument.type, types.back(), argument.handles);
  }
  const auto [found, isNew] = instances_.try_emplace({definition, std::move(signature)});
  Instance& instance = found->second;
  if (!isNew) return instance;

  const Budget::Step step(context_.budget);
  if (result.ir == nullptr) refuse(*definition->node, "a function that returns a pointer");
  instance.result = &result;
  instance.func = makeFunc(atEnd(context_.module.root()), definition->node->sourceName() + "_",
                           result.term->is("Void") ? voidType(context_.module) : result.ir, types);
  std::vector<Value> parameters = arguments;
  std::size_t index = 0;
  for (Inst* parameter : instance.func->params()) parameters[index++].inst = parameter;
  instance.handles =
      importCode(*this, scopeInside(context_.terms, definition), instance, parameters);
  return instance;
}

Value Program::call(Values& values, const Term* callee, const std::vector<Value>& arguments) {
  if (callee == nullptr || !callee->defines("func")) {
    throw Unsupported("a call of " +
                      (callee != nullptr ? callee->describe() : "a chosen function"));
  }
  const Node& func = *callee->node;
  const Type& result = context_.types.of(context_.evaluator.resultTypeOf(func, callee->scope));
  if (func.children.empty() && func.decoration("intrinsicOp") != nullptr) {
    return callIntrinsic(values, func, result, arguments);
  }
  const Term* scope = scopeInside(context_.terms, callee);
  const std::vector<const Node*> parameters = parametersIn(func);
  if (parameters.size() != arguments.size())
    refuse(func, "a call with a wrong number of arguments");

  std::vector<Value> passed;
  std::vector<Inst*> insts;
  // An argument of another type than its pointer parameter goes through a copy, as in Slang.
  std::vector<std::pair<Value, Value>> copies;
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const Value& argument = arguments[index];
    const Type& type = context_.typeOf(*parameters[index], scope);
    if (takesAnyLength(type)) {
      passed.push_back(argument);
    } else if (type.shape != Type::Shape::Pointer) {
      passed.push_back(values.convert(argument, type));
    } else if (&pointeeOf(argument) == type.element ||
               (type.element->ir != nullptr && pointeeOf(argument).ir == type.element->ir &&
                !argument.type->term->isOpen)) {
      passed.push_back({&type, argument.inst, argument.handles});
    } else {
      passed.push_back(values.variable(*type.element));
      if (!type.term->is("OutParam")) values.store(passed.back(), values.load(argument));
      if (!type.term->is("BorrowInParam") && isWritable(argument)) {
        copies.emplace_back(argument, passed.back());
      }
    }
    insts.push_back(passed.back().inst);
  }
  const Instance& instance = instantiate(callee, result, passed);
  Inst* returned = values.builder().call(instance.func, insts);
  for (const auto& [original, copy] : copies) values.store(original, values.load(copy));
  return result.term->is("Void") ? values.nothing() : Value{&result, returned, instance.handles};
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
  if (!node.children.empty()) {
    const Instance& instance = instantiate(definition, *type.element, {});
    // The language lets it run early, late or never, and Slang drops it with the last use.
    if (writesOutside(*instance.func, context_.budget)) {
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
  if ((mark[0].integer() & 0xffff) != kComputeStage) refuse(entry, "a stage other than compute");
  for (const char* mode : {"fpDenormalPreserve", "fpDenormalFlushToZero"}) {
    if (entry.decoration(mode) != nullptr) refuse(entry, mode);
  }
  Module& module = context_.module;
  const std::string name(isAlone && !context_.options.keepsEntryName ? "main" : mark[1].op);
  Inst* wrapper = makeFunc(atEnd(module.root()), name, voidType(module), {});
  std::vector<Inst*> size(3, u32Const(module, 1));
  if (const Node* threads = entry.decoration("numThreads")) {
    for (std::size_t axis = 0; axis < size.size(); ++axis) {
      const Term* count = context_.evaluator.evaluate((*threads)[axis], nullptr);
      if (count->kind != Term::Kind::Integer) refuse(entry, "a workgroup size that is not known");
      size[axis] = u32Const(module, static_cast<std::uint32_t>(count->bits));
    }
  }
  wrapper->decorate(Op::EntryPoint, size);

  Values values(context_, atEnd(wrapper->firstChild()));
  std::vector<Value> arguments;
  for (const Node* parameter : parametersIn(entry)) {
    arguments.push_back(parameters_.read(values, *parameter, &entry));
  }
  call(values, context_.evaluator.evaluate(entry, nullptr), arguments);
  values.builder().ret();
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

  if (wrappers.size() > 1 && !initialisers_.empty()) {
    throw Unsupported("initialised statics in a module with several entry points");
  }
  Builder builder(atStart(wrappers.front()->firstChild()));
  for (const auto& [line, initialiser] : initialisers_) {
    Inst* first = builder.call(initialiser.instance->func, {});
    if (!first->type()->is(Op::VoidType)) builder.store(initialiser.variable.inst, first);
  }
  parameters_.listBindings();
}

} // namespace passproof::ir::slang::in
