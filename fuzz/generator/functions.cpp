#include <algorithm>
#include <ranges>

#include "passproof/fuzz/generator/body/body.h"
#include "passproof/fuzz/generator/body/buffers.h"
#include "passproof/fuzz/generator/body/calls.h"
#include "passproof/fuzz/generator/body/results.h"
#include "passproof/fuzz/generator/body/statements.h"
#include "passproof/fuzz/generator/body/tables.h"
#include "passproof/fuzz/generator/slang/definitions.h"
#include "passproof/fuzz/generator/slang/statements.h"
#include "passproof/fuzz/generator/workgroup/phases.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/types.h"

namespace passproof::fuzz::generator {
namespace {

Inst* chooseParam(TypeChooser types) {
  const Program& program = types.program;
  const Features& features = program.features;
  const Environment& environment = types.environment;
  ByteSource& source = types.source;
  const std::uint32_t kind = source.below(16);
  if (kind < 3) return types.array();
  if (kind < 7 && features.pointers) {
    const bool global = !program.globals.empty() && !program.settings.forVulkan && kind < 5;
    return global ? source.pick(program.globals)->type() : ir::ptrType(types.data());
  }
  if (kind == 7 && features.unsizedArrays) return ir::unsizedType(types.scalar());
  if (kind >= 8 && kind < 13 && features.functionValues && !environment.callables.empty()) {
    const Callable callable = source.pick(environment.callables);
    if (callable.definition->is(Op::Func) && callable.definition->parent()->is(Op::Module)) {
      return callable.definition->type();
    }
  }
  if (kind >= 12 && features.tableValues && !program.environment.witnesses.empty()) {
    return ir::resolve(source.pick(program.environment.witnesses).table->type());
  }
  return source.percent(40) ? ir::u32Type(program.module) : types.data();
}

/// A function that takes `params` and a few more. Every abstract type of the environment is among
/// `params`, so the body has a value of each.
Callable defineFunction(Program& program, const Environment& environment, ByteSource& bytes,
                        ir::Place place, std::vector<Inst*> params, std::uint32_t statements,
                        bool showcase = false) {
  ByteSource source = bytes.split(16);
  TypeChooser types{program, environment, source};
  if (showcase) params.push_back(types.array());
  for (std::uint32_t more = source.between(params.empty() ? 1 : 0, 2); more > 0; --more) {
    params.push_back(chooseParam(types));
    if (params.back()->is(Op::PtrType) && source.percent(20)) params.push_back(params.back());
  }
  Inst* result = ir::u32Type(program.module);
  if (!showcase && source.percent(50)) {
    result = source.percent(40) ? types.array() : types.data();
    if (source.percent(20)) result = ir::voidType(program.module);
  }
  Inst* func = ir::makeFunc(place, program.freshName("f"), result, params);
  if (source.percent(10)) func->decorate(Op::NoInline);
  const bool plain = std::all_of(params.begin(), params.end(), isPlain) && isPlain(result);
  if (program.features.exports && plain && place.parent->is(Op::Module) && source.percent(60)) {
    func->decorate(Op::Export);
  }

  Body body(program, environment, bytes, func);
  beginSlangFunction(body);
  if (showcase) callMethod(body);
  for (const Callable& callable : environment.callables) {
    if (callable.definition->parent() == place.parent && place.parent->is(Op::Generic)) {
      callFunction(body, callable);
    }
  }
  writeStatements(body, statements);
  return {func, finishFunction(body)};
}

/// A generic's parameters, and what they let its members mention.
class GenericScope {
public:
  GenericScope(Program& program, ByteSource& source)
      : program_(program), source_(source), environment_(program.environment) {}

  void addParams(Inst* generic, bool constrained) {
    ir::Module& module = program_.module;
    constrained = constrained || (!program_.interfaces.empty() && source_.percent(50));
    if (constrained || source_.percent(70)) {
      Inst* type = named(ir::addParam(generic, ir::typeKind(module)), "T");
      abstractTypes_.push_back(type);
      environment_.types.insert(environment_.types.end(), 3, type);
      if (constrained) addConstraint(generic, type);
    }
    if (generic->params().empty() || source_.percent(50)) {
      Inst* length = named(ir::addParam(generic, ir::u32Type(module)), "N");
      environment_.lengths.push_back(length);
      environment_.values.push_back(length);
    }
    if (program_.slang.features.lateConstants && source_.percent(60)) {
      Inst* type = chooseConstantType(program_, source_);
      environment_.values.push_back(named(ir::addParam(generic, type), "K"));
    }
  }

  /// Members beside the function: some for hoisting out, some that are equal and can be merged.
  void addMembers(Inst* generic, ByteSource& bytes) {
    const ir::Place place = ir::atEnd(generic);
    if (!environment_.lengths.empty() && source_.percent(85)) addTwinValues(place);
    if (table_ != nullptr && !program_.settings.forSlang && source_.percent(45))
      addTwinTables(place);
    if (source_.percent(25)) {
      Inst* first = abstractTypes_.empty() ? nullptr : abstractTypes_.front();
      privateTypes_.push_back(TypeChooser{program_, environment_, source_}.newStruct(place, first));
    }
    if (source_.percent(25)) {
      environment_.callables.push_back(
          defineFunction(program_, environment_, bytes, place, abstractTypes_, 1));
    }
  }

  /// The function that the generic yields. Its signature cannot show the generic's other members,
  /// so those are for a helper that it calls.
  Callable addFunction(Inst* generic, ByteSource& bytes, std::uint32_t statements, bool showcase) {
    const ir::Place place = ir::atEnd(generic);
    if (!privateTypes_.empty() || !privateLengths_.empty()) {
      Environment inner = environment_;
      inner.lengths.insert(inner.lengths.end(), privateLengths_.begin(), privateLengths_.end());
      std::vector<Inst*> params = abstractTypes_;
      params.insert(params.end(), privateTypes_.begin(), privateTypes_.end());
      environment_.callables.push_back(defineFunction(program_, inner, bytes, place, params, 1));
    }
    return defineFunction(program_, environment_, bytes, place, abstractTypes_, statements,
                          showcase);
  }

private:
  Inst* named(Inst* inst, const char* stem) {
    inst->setName(program_.freshName(stem));
    return inst;
  }

  void addConstraint(Inst* generic, Inst* type) {
    Inst* interface = source_.pick(program_.interfaces);
    table_ = named(ir::addParam(generic, ir::tableType(interface, type)), "w");
    environment_.learn(table_);
    // A generic table over this parameter, which specialisation may make equal to a known one.
    for (const Witness& known : program_.environment.witnesses) {
      const Inst& table = *known.table;
      if (!table.is(Op::Specialize) || table.operandCount() != 3 ||
          table.operand(2)->type()->operand(0) != interface || !source_.percent(40)) {
        continue;
      }
      environment_.learn(ir::specialize(table.operand(0), {type, table_}), false);
      return;
    }
  }

  void addTwinValues(ir::Place place) {
    ir::Builder builder(place);
    Inst* length = environment_.lengths.front();
    Inst* one = ir::u32Const(program_.module, 1);
    // The second is the first again, or differs from it in one respect.
    const Op op = source_.pick({Op::Add, Op::Add, Op::Or, Op::Mul});
    Inst* first = builder.compute(op, {length, one});
    Inst* other = source_.percent(20) ? ir::u32Const(program_.module, 2) : one;
    Inst* second = builder.compute(source_.percent(15) ? Op::Sub : op, {length, other});
    environment_.values.insert(environment_.values.end(), {first, second});
    if (source_.percent(25)) privateLengths_.push_back(first);
  }

  void addTwinTables(ir::Place place) {
    const Inst* type = table_->type();
    for (int twin = 0; twin < 2; ++twin) {
      Inst* table =
          ir::makeTable(place, program_.freshName("t"), type->operand(0), type->operand(1));
      for (const ir::Member& requirement : ir::requirementsOf(table_)) {
        // A constant of its own makes a table that only looks like its twin.
        const bool own = ir::isScalar(requirement.type) && source_.percent(50);
        ir::addEntry(table, requirement.key,
                     own ? chooseConstant(program_, source_, requirement.type)
                         : ir::lookup(table_, requirement.key));
      }
      environment_.learn(table, false);
      for (const ir::Member& requirement : ir::requirementsOf(table)) {
        if (!ir::isScalar(requirement.type)) continue;
        environment_.values.push_back(ir::lookup(table, requirement.key));
      }
    }
  }

  Program& program_;
  ByteSource& source_;
  Environment environment_;
  std::vector<Inst*> abstractTypes_;
  std::vector<Inst*> privateTypes_;
  std::vector<Inst*> privateLengths_;
  Inst* table_ = nullptr;
};

} // namespace

void addFunction(Program& program, ByteSource& source, std::uint32_t statements) {
  std::vector<Callable>& callables = program.environment.callables;
  callables.push_back(
      defineFunction(program, program.environment, source, program.top(), {}, statements));
  if (!program.features.functionValues || callables.size() > 2 || program.settings.size < 200)
    return;

  // A second function of one type, so that a function argument has something to choose from.
  Inst* type = callables.back().definition->type();
  Inst* twin =
      ir::makeFunc(program.top(), program.freshName("f"), ir::resultOf(type), ir::paramsOf(type));
  Body body(program, program.environment, source, twin);
  writeStatements(body, 1);
  callables.push_back({twin, finishFunction(body)});
}

void addGenericFunction(Program& program, ByteSource& source, std::uint32_t statements,
                        bool showcase) {
  ByteSource shape = source.split(24);
  GenericScope scope(program, shape);
  Inst* outer = ir::makeGeneric(program.top(), program.freshName("g"));
  scope.addParams(outer, showcase);
  Inst* inner = outer;
  if (shape.percent(25)) {
    inner = ir::makeGeneric(ir::atEnd(outer), program.freshName("g"));
    outer->setOperand(0, inner);
    scope.addParams(inner, false);
  }
  scope.addMembers(inner, source);
  const Callable func = scope.addFunction(inner, source, statements, showcase);
  inner->setOperand(0, func.definition);
  program.environment.callables.push_back({outer, func.cost});
}

void addMain(Program& program, ByteSource& source, std::uint32_t statements) {
  Inst* main = ir::makeFunc(program.top(), "main", ir::voidType(program.module), {});
  main->decorate(Op::EntryPoint);
  Body body(program, program.environment, source, main);
  loadInputs(body, source.between(3, 5));
  if (program.features.workgroups) {
    describeWorkgroup(program, main);
    const std::uint32_t phases =
        program.settings.focus != Focus::None ? 4 : program.settings.size / 50;
    writePhases(body, std::clamp(phases, 2U, 5U));
    statements /= 3;
  }
  if (program.settings.focus == Focus::Folding) copyToOutputs(body);
  writeStatements(body, statements / 4);
  // Latest first, since those call the earlier ones. The first generic runs whatever happens.
  const std::vector<Callable>& callables = program.environment.callables;
  const auto showcase = std::find_if(callables.begin(), callables.end(), [](const Callable& it) {
    return it.definition->is(Op::Generic);
  });
  if (showcase != callables.end()) callFunction(body, *showcase);
  for (const Callable& callable : std::views::reverse(callables)) {
    if (!callable.definition->isUsed()) callFunction(body, callable);
  }
  writeStatements(body, statements - statements / 4);
  finishFunction(body);
}

} // namespace passproof::fuzz::generator
