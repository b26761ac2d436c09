// Translates what lies outside functions: constants, globals, and the start of a run.

#include <algorithm>
#include <string>
#include <vector>

#include "passproof/oracle/interpreter/emit_leaves.h"
#include "passproof/oracle/interpreter/families.h"
#include "passproof/oracle/interpreter/translate.h"

namespace passproof::oracle {
namespace {

using ir::Inst;
using ir::Op;

Slot placeBuffer(Scope& scope, const Inst& global, const Type& type) {
  const std::string key = keyOf(global);
  std::uint32_t region = 0;
  for (const Port& port : scope.interface().ports) {
    if (port.key == key) return scope.emitter().constant(type, joinHalves(0, region));
    if (port.kind == Port::Kind::Buffer) ++region;
  }
  throw ir::Unsupported("a buffer without a binding");
}

Slot placeGlobal(Scope& scope, const Static& value, const Type& type) {
  if (value.environment != nullptr) throw ir::Unsupported("a global inside a generic");
  if (ir::isBuffer(type.space)) return placeBuffer(scope, *value.definition, type);
  Emitter& out = scope.emitter();
  if (type.space != ir::Space::Workgroup)
    return out.constant(type, out.allocate(type.element->leafCount));
  std::vector<const Type*>& cells = out.code().workgroup;
  const Slot pointer = out.constant(type, cells.size());
  if (cells.size() + type.element->leafCount > kMaxLeaves)
    throw ir::Unsupported("workgroup memory of over 4 million scalars");
  for (const Leaf& leaf : naturalLeaves(*type.element)) cells.push_back(leaf.type);
  return pointer;
}

Slot translateSpecConstant(Scope& scope, const Inst& spec, const Type& type) {
  Emitter& out = scope.emitter();
  const Slot fallback = retyped(scope.operand(spec, 0), type);
  const Port* port = scope.interface().find(keyOf(spec));
  if (port == nullptr) return fallback;
  const std::vector<InputCells>& inputs = out.code().inputs;
  const auto input = std::ranges::find_if(
      inputs, [&](const InputCells& cells) { return cells.port == port && cells.type == &type; });
  PASSPROOF_ASSERT(input != inputs.end());
  const Slot result = out.fresh(type);
  out.emit({.action = Action::Choose,
            .to = result.at,
            .a = input->isGiven,
            .b = input->at,
            .c = fallback.at,
            .d = type.leafCount});
  return result;
}

Slot translateConstant(Scope& scope, const Static& value, const Type& type) {
  Emitter& out = scope.emitter();
  switch (static_cast<ir::ConstantOp>(value.op)) {
  case ir::ConstantOp::Const: return out.constant(type, value.bits);
  case ir::ConstantOp::Composite: return translateConstruct(scope, *value.definition, type);
  case ir::ConstantOp::Zero:
    return {.at = out.allocate(type.leafCount), .isConstant = true, .type = &type};
  case ir::ConstantOp::Undef: {
    const Slot slot = out.fresh(type);
    emitUndefine(out, slot, ~value.index);
    return slot;
  }
  case ir::ConstantOp::String: break;
  }
  return out.constant(type, value.index);
}

std::uint32_t firstCellOf(Scope& scope, const Inst& global) {
  return lowHalf(scope.emitter().bitsOf(scope.operand(global)));
}

void initializeGlobal(Scope& scope, const Inst& global) {
  Emitter& out = scope.emitter();
  out.setOrigin(global);
  const Type& type = scope.typeOf(global);
  if (ir::isBuffer(type.space)) return;
  const std::uint32_t at = firstCellOf(scope, global);
  if (type.space == ir::Space::Workgroup) {
    if (global.operandCount() == 0) return;
    const Slot first = retyped(scope.operand(global, 0), *type.element);
    out.emit({.action = Action::FillShared,
              .a = scope.operand(global).at,
              .b = first.at,
              .c = first.type->leafCount});
    return;
  }
  const Port* port = scope.interface().find(keyOf(global));
  if (port != nullptr && std::ranges::count(port->values, &global) != 0) {
    out.code().inputs.push_back({.port = port, .type = type.element, .at = at});
  } else if (global.operandCount() != 0) {
    out.copy(at, retyped(scope.operand(global, 0), *type.element));
  } else {
    emitUndefine(out, {.at = at, .type = type.element}, at);
  }
}

void placeSpecConstants(Scope& scope) {
  Emitter& out = scope.emitter();
  for (const Port& port : scope.interface().ports) {
    if (port.kind != Port::Kind::Spec) continue;
    for (const Inst* spec : port.values) {
      const Slot cells = out.fresh(scope.typeOf(*spec));
      out.code().inputs.push_back(
          {.port = &port, .type = cells.type, .at = cells.at, .isGiven = out.allocate(1)});
    }
  }
}

void placeOutputs(Scope& scope) {
  Code& code = scope.emitter().code();
  for (const Port& port : scope.interface().outputs) {
    const Inst& global = *port.values.front();
    if (!global.isUsed()) initializeGlobal(scope, global);
    code.outputs.push_back({firstCellOf(scope, global), port.type});
  }
}

std::vector<Slot> placeArguments(Scope& scope, const Inst& entry) {
  Emitter& out = scope.emitter();
  std::vector<Slot> arguments;
  for (const Inst* parameter : entry.params()) {
    const Port* port = scope.interface().find("arg." + std::to_string(arguments.size()));
    const Slot& argument = arguments.emplace_back(out.fresh(scope.typeOf(*parameter)));
    out.code().inputs.push_back({.port = port, .type = argument.type, .at = argument.at});
  }
  return arguments;
}

} // namespace

void translateStart(Scope& scope, const Inst& entry) {
  Emitter& out = scope.emitter();
  placeSpecConstants(scope);
  for (const Inst* child : entry.module().root()->children()) {
    if (child->is(Op::Global) && child->isUsed()) initializeGlobal(scope, *child);
  }
  placeOutputs(scope);
  out.setOrigin(entry);

  const std::vector<Slot> arguments = placeArguments(scope, entry);
  const Static& function = *scope.statics().evaluate(entry, nullptr);
  out.code().result = translateCall(scope, function, arguments, *scope.interface().result).at;
  out.emit({.action = Action::Halt});
}

Slot translateOuterValue(Scope& scope, const Static& value) {
  const Type* type = scope.statics().typeOfStatic(value);
  if (type == nullptr) throw AlwaysTraps{TrapCause::MissingValue};
  if (familyOf(value.op) == Family::Constant) return translateConstant(scope, value, *type);
  if (value.is(Op::Global)) return placeGlobal(scope, value, *type);
  if (value.is(Op::SpecConst)) return translateSpecConstant(scope, *value.definition, *type);
  if (ir::has(value.op, ir::Pure)) return translateValue(scope, *value.definition);
  // A type, table or function.
  return scope.emitter().constant(*type, value.index);
}

} // namespace passproof::oracle
