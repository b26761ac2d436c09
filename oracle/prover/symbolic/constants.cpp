#include "passproof/oracle/prover/symbolic/constants.h"

#include <string>

#include "passproof/ir/op_groups.h"
#include "passproof/oracle/prover/symbolic/typed_values.h"

namespace passproof::oracle::prover {

using ir::ConstantOp;
using ir::Op;

Value Constants::materialise(const Static& value) {
  if (value.is(Op::Const)) {
    const unsigned width = statics_.shapeOf(*value.operands[0]).width;
    return {definedScalar(graph_, graph_.constant(width, value.bits))};
  }
  if (value.definition == nullptr) return {handleOf(graph_, &value)};
  const Site site(operands_, *value.definition, value.environment);
  switch (static_cast<ConstantOp>(value.op)) {
  case ConstantOp::Zero:
  case ConstantOp::Undef: return filled(graph_, site.type(), value.is(Op::Undef));
  case ConstantOp::Composite: return composites_.construct(site);
  case ConstantOp::Const:
  case ConstantOp::String: break;
  }
  if (value.is(Op::SpecConst)) return specConstant(site);
  if (value.is(Op::Global)) return allocator_.pointerToGlobal(site.inst());
  if (ir::has(value.op, ir::Pure)) return pureInstruction(site);
  return {handleOf(graph_, &value)};
}

Value Constants::specConstant(const Site& site) {
  Value value = site.operand(0);
  const std::string key = keyOf(site.inst());
  if (key.empty()) return value;
  const std::uint32_t port = inputs_.portOf(key);
  const Term isGiven = inputs_.isGiven(port);
  return boxes_.choose(isGiven, inputs_.valueOf(port, site.type()), value);
}

Value Constants::pureInstruction(const Site& site) {
  nesting_.enterConstant();
  graph_.spend(1);
  Value result = opcodes_.compute(site);
  nesting_.leaveConstant();
  return result;
}

} // namespace passproof::oracle::prover
