#include "passproof/ir/builder.h"

#include "passproof/ir/generics.h"
#include "passproof/ir/types.h"

namespace passproof::ir {
namespace {

Inst* define(Place place, Op op, std::string name, Inst* type = nullptr, InstSpan operands = {}) {
  Inst* inst = place.parent->module().create(place, op, type, operands);
  inst->setName(std::move(name));
  return inst;
}

std::vector<Inst*> joined(InstSpan first, InstSpan rest) {
  std::vector<Inst*> operands(first.begin(), first.end());
  operands.insert(operands.end(), rest.begin(), rest.end());
  return operands;
}

} // namespace

Inst* makeKey(Module& module, std::string name) {
  return define(atEnd(module.root()), Op::Key, std::move(name));
}

Inst* makeStruct(Place place, std::string name) {
  return define(place, Op::Struct, std::move(name));
}

Inst* addField(Inst* structType, Inst* key, Inst* type) {
  return define(atEnd(structType), Op::Field, {}, nullptr, {key, type});
}

Inst* makeInterface(Place place, std::string name) {
  Inst* interface = define(place, Op::Interface, std::move(name));
  Inst* conforming = define(atEnd(interface), Op::Param, "Self", typeKind(interface->module()));
  define(atEnd(interface), Op::Param, "self", tableType(interface, conforming));
  return interface;
}

Inst* addRequirement(Inst* interface, Inst* key, Inst* type) {
  return define(atEnd(interface), Op::Requirement, {}, nullptr, {key, type});
}

Inst* makeTable(Place place, std::string name, Inst* interface, Inst* conforming) {
  return define(place, Op::Table, std::move(name), tableType(interface, conforming));
}

Inst* addEntry(Inst* table, Inst* key, Inst* value) {
  return define(atEnd(table), Op::Entry, {}, nullptr, {key, value});
}

Inst* makeGeneric(Place place, std::string name) {
  return define(place, Op::Generic, std::move(name), nullptr, {nullptr});
}

Inst* makeFunc(Place place, std::string name, Inst* result, InstSpan paramTypes) {
  Inst* func = define(place, Op::Func, std::move(name), funcType(result, paramTypes));
  Inst* block = makeBlock(atEnd(func));
  for (Inst* type : paramTypes) addParam(block, type);
  return func;
}

void updateFuncType(Inst* func, Inst* result) {
  std::vector<Inst*> types;
  for (const Inst* param : func->params()) types.push_back(param->type());
  func->setType(funcType(result, types));
}

Inst* makeGlobal(Module& module, std::string name, Inst* pointerType, Inst* initial) {
  Inst* global = define(atEnd(module.root()), Op::Global, std::move(name), pointerType);
  if (initial != nullptr) global->setOperands({initial});
  return global;
}

Inst* makeBlock(Place place) {
  return define(place, Op::Block, {});
}

Inst* addParam(Inst* parent, Inst* type) {
  return define(atStart(parent), Op::Param, {}, type);
}

Inst* Builder::emit(Op op, Inst* type, InstSpan operands, Flags flags) {
  Inst* inst = module().create(place_, op, type, operands);
  inst->setFlags(flags);
  return inst;
}

Inst* Builder::compute(Op op, InstSpan operands, Flags flags) {
  const Typing typing = info(op).typing;
  PASSPROOF_ASSERT(typing <= Typing::FloatCompare);
  Inst* type = operands[typing == Typing::Math ? 1 : 0]->type();
  const bool compares =
      typing == Typing::Equality || typing == Typing::IntCompare || typing == Typing::FloatCompare;
  return emit(op, compares ? withLanesOf(boolType(module()), type) : type, operands, flags);
}

Inst* Builder::bitcast(Inst* type, Inst* value) {
  return sameType(type, value->type()) ? value : emit(Op::Bitcast, type, {value});
}

Inst* Builder::select(Inst* condition, Inst* ifTrue, Inst* ifFalse) {
  return emit(Op::Select, ifTrue->type(), {condition, ifTrue, ifFalse});
}

Inst* Builder::construct(Inst* type, InstSpan members) {
  return emit(Op::Construct, type, members);
}

Inst* Builder::extract(Inst* composite, InstSpan path) {
  return emit(Op::Extract, typeAtPath(composite->type(), path), joined({composite}, path));
}

Inst* Builder::insert(Inst* composite, Inst* value, InstSpan path) {
  return emit(Op::Insert, composite->type(), joined({composite, value}, path));
}

Inst* Builder::makeAny(Inst* value, Inst* table) {
  return emit(Op::MakeAny, anyType(resolve(table->type())->operand(0)), {value, table});
}

Inst* Builder::valueOf(Inst* existential) {
  return emit(Op::ValueOf, typeOf(existential), {existential});
}

Inst* Builder::var(Inst* pointee, Inst* initial) {
  if (initial == nullptr) return emit(Op::Var, ptrType(pointee), {});
  return emit(Op::Var, ptrType(pointee), {initial});
}

Inst* Builder::address(Inst* pointer, InstSpan path) {
  Inst* pointee = typeAtPath(pointeeOf(pointer->type()), path);
  PASSPROOF_ASSERT(pointee != nullptr);
  return emit(Op::Address, ptrType(pointee, spaceOf(pointer->type())), joined({pointer}, path));
}

Inst* Builder::load(Inst* pointer) {
  return emit(Op::Load, pointeeOf(pointer->type()), {pointer});
}

Inst* Builder::store(Inst* pointer, Inst* value) {
  return emit(Op::Store, nullptr, {pointer, value});
}

Inst* Builder::call(Inst* callee, InstSpan arguments) {
  return emit(Op::Call, resultOf(callee->type()), joined({callee}, arguments));
}

Inst* Builder::br(Inst* target, InstSpan arguments) {
  return emit(Op::Br, nullptr, joined({target}, arguments));
}

Inst* Builder::ifElse(Inst* condition, Inst* ifTrue, Inst* ifFalse, Inst* merge) {
  return emit(Op::If, nullptr, {condition, ifTrue, ifFalse, merge});
}

Inst* Builder::loop(Inst* header, Inst* merge, Inst* continueBlock, InstSpan arguments) {
  return emit(Op::Loop, nullptr, joined({header, merge, continueBlock}, arguments));
}

Inst* Builder::switchOn(Inst* value, Inst* merge, Inst* defaultBlock,
                        const std::vector<Case>& cases) {
  std::vector<Inst*> operands{value, merge, defaultBlock};
  for (const Case& arm : cases) operands.insert(operands.end(), {arm.value, arm.target});
  return emit(Op::Switch, nullptr, operands);
}

Inst* Builder::ret(Inst* value) {
  return value != nullptr ? emit(Op::Return, nullptr, {value}) : emit(Op::Return, nullptr, {});
}

Inst* Builder::unreachable() {
  return emit(Op::Unreachable, nullptr, {});
}

} // namespace passproof::ir
