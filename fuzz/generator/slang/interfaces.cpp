#include <algorithm>

#include "passproof/fuzz/generator/body/body.h"
#include "passproof/fuzz/generator/body/results.h"
#include "passproof/fuzz/generator/slang/definitions.h"
#include "passproof/fuzz/generator/slang/statements.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/slang/out/forms.h"
#include "passproof/ir/types.h"

namespace passproof::fuzz::generator {
namespace {

std::vector<Witness> witnessesOf(const Program& program, const Inst* interface) {
  std::vector<Witness> found = program.environment.witnesses;
  std::erase_if(found, [&](const Witness& witness) { return witness.interface != interface; });
  return found;
}

/// What a family's parameter stands for: a type that has `bound` if that is given, or a number.
struct FamilyShape {
  Inst* kind;
  Inst* bound = nullptr;

  std::vector<Inst*> addParams(Inst* generic) const {
    std::vector<Inst*> params{ir::addParam(generic, kind)};
    if (bound != nullptr) params.push_back(ir::addParam(generic, ir::tableType(bound, params[0])));
    return params;
  }
};

std::vector<Inst*> chooseFamilyArguments(Program& program, ByteSource& source,
                                         const FamilyShape& shape) {
  if (shape.bound != nullptr) {
    const Witness witness = source.pick(witnessesOf(program, shape.bound));
    return {witness.type, witness.table};
  }
  if (shape.kind->is(Op::TypeKind)) return {source.pick(program.slang.lookalikes)};
  if (shape.kind != ir::u32Type(program.module))
    return {chooseConstant(program, source, shape.kind)};
  return {ir::u32Const(program.module, source.between(1, 3))};
}

Inst* holderOf(Program& program, ByteSource& source, Inst* content) {
  if (source.percent(15)) content = ir::arrayType(content, 2);
  return TypeChooser{program, program.environment, source}.newStruct(program.top(), content);
}

void addMaker(Program& program, ByteSource& source, Inst* result) {
  Inst* word = ir::u32Type(program.module);
  if (program.slang.callCount == nullptr && program.slang.features.shortCircuits) {
    program.slang.callCount =
        ir::makeGlobal(program.module, "calls", ir::ptrType(word, ir::Space::Private),
                       ir::u32Const(program.module, 0));
    program.globals.push_back(program.slang.callCount);
  }
  Inst* func = ir::makeFunc(program.top(), program.freshName("make"), result, {word});
  ByteSource bytes = source.split(48);
  Body body(program, program.environment, bytes, func);
  beginMaker(body);
  program.environment.callables.push_back({func, finishFunction(body)});
  program.slang.makers.push_back(func);
}

} // namespace

void addSlangRequirements(Program& program, ByteSource& source, Inst* interface) {
  const SlangFeatures& features = program.slang.features;
  Inst* word = ir::u32Type(program.module);
  const auto require = [&](const char* stem, Inst* type) {
    Inst* key = ir::makeKey(program.module, program.freshName(stem));
    ir::addRequirement(interface, key, type);
    return key;
  };
  if (features.constants) require("k", chooseConstantType(program, source));
  if (features.staticMethods) require("scale", ir::funcType(word, {word}));
  if (features.properties) {
    Inst* key = require("size", ir::funcType(word, {interface->firstChild()}));
    ir::slang::out::markForm(interface, ir::slang::out::kPropertyForm, {key});
  }
}

Inst* chooseSlangConformer(Program& program, ByteSource& source) {
  const SlangState& slang = program.slang;
  if (slang.features.existentialParts && !program.interfaces.empty() && source.percent(20)) {
    Inst* content = ir::anyType(source.pick(program.interfaces));
    if (slang.features.optionals && source.percent(30)) content = optionalType(program, content);
    return holderOf(program, source, content);
  }
  if (slang.features.emptyStructs && source.percent(40)) {
    return ir::makeStruct(program.top(), program.freshName("S"));
  }
  const bool hasLookalikes = slang.features.enums || slang.features.tags;
  return hasLookalikes && source.percent(55) ? source.pick(slang.lookalikes) : nullptr;
}

Inst* chooseTableConstant(const Program& program, ByteSource& source, Inst* table, Inst* type) {
  Inst* constant = chooseConstant(program, source, type);
  if (!program.settings.forSlang || !type->is(Op::IntType)) return constant;
  std::vector<Inst*> numbers;
  for (Inst* param : ir::slang::out::genericParamsOf(*table)) {
    numbers.push_back(param);
    if (!param->type()->is(Op::TableType)) continue;
    for (const ir::Member& requirement : ir::requirementsOf(param)) {
      numbers.push_back(ir::lookup(param, requirement.key));
    }
  }
  std::erase_if(numbers, [](const Inst* value) { return !value->type()->is(Op::IntType); });
  if (numbers.empty() || source.percent(25)) return constant;
  ir::Builder builder(ir::before(table));
  Inst* number = source.pick(numbers);
  if (number->type() != type) {
    const Op extension = ir::isSigned(number->type()) ? Op::SConvert : Op::UConvert;
    const bool keepsWidth = ir::bitWidth(number->type()) == ir::bitWidth(type);
    number = builder.emit(keepsWidth ? Op::Bitcast : extension, type, {number});
  }
  if (source.percent(30)) return number;
  return builder.compute(source.pick({Op::Add, Op::Sub, Op::Mul, Op::Xor}), {number, constant});
}

Family declareFamily(Program& program, ByteSource& source, Inst* interface) {
  ir::Module& module = program.module;
  FamilyShape shape{source.percent(50) ? ir::typeKind(module) : ir::u32Type(module)};
  if (!shape.kind->is(Op::TypeKind)) {
    if (source.percent(35)) shape.kind = chooseConstantType(program, source);
  } else if (!program.interfaces.empty() && source.percent(60)) {
    shape.bound = source.pick(program.interfaces);
  }
  Inst* structs = ir::makeGeneric(program.top(), program.freshName("G"));
  Inst* argument = shape.addParams(structs).front();
  Inst* field = shape.kind->is(Op::TypeKind) ? argument : nullptr;
  if (shape.kind == ir::u32Type(module)) field = ir::arrayType(shape.kind, argument);
  if (source.percent(50)) field = nullptr;
  TypeChooser types{program, program.environment, source};
  structs->setOperand(0, types.newStruct(ir::atEnd(structs), field));

  Inst* tables = ir::makeGeneric(program.top(), program.freshName("GTable"));
  const std::vector<Inst*> params = shape.addParams(tables);
  Family family{ir::makeTable(ir::atEnd(tables), program.freshName("t"), interface,
                              ir::specialize(structs, params)),
                program.environment};
  tables->setOperand(0, family.table);
  if (shape.bound != nullptr) family.environment.learn(params[1], false);
  for (std::uint32_t count = source.between(2, 3); count > 0; --count) {
    Inst* instance = ir::specialize(tables, chooseFamilyArguments(program, source, shape));
    if (std::ranges::count(family.instances, instance) == 0) family.instances.push_back(instance);
  }
  return family;
}

Family declareBlanket(Program& program, ByteSource& source, Inst* interface) {
  const FamilyShape shape{ir::typeKind(program.module), source.pick(program.interfaces)};
  Inst* tables = ir::makeGeneric(program.top(), program.freshName("Blanket"));
  const std::vector<Inst*> params = shape.addParams(tables);
  Family family{ir::makeTable(ir::atEnd(tables), program.freshName("t"), interface, params[0]),
                program.environment};
  tables->setOperand(0, family.table);
  family.environment.learn(params[1], false);
  for (const Witness& witness : witnessesOf(program, shape.bound)) {
    family.instances.push_back(ir::specialize(tables, {witness.type, witness.table}));
  }
  return family;
}

void addUsersOf(Program& program, ByteSource& source, Inst* interface) {
  const SlangFeatures& features = program.slang.features;
  const bool isDynamic = program.features.existentials;
  Inst* type =
      isDynamic ? ir::anyType(interface) : source.pick(witnessesOf(program, interface)).type;
  const auto offer = [&](Inst* made, unsigned makerChance) {
    type = made;
    program.environment.types.push_back(type);
    if (source.percent(makerChance)) addMaker(program, source, type);
  };
  offer(type, features.shortCircuits ? 100 : (isDynamic ? 40 : 0));
  // Up to two layers, in either order.
  for (int layer = 0; layer < 2; ++layer) {
    if (features.existentialParts && source.percent(40)) {
      offer(holderOf(program, source, type), 50);
    } else if (features.optionals && source.percent(60)) {
      offer(optionalType(program, type), 50);
    }
  }
}

} // namespace passproof::fuzz::generator
