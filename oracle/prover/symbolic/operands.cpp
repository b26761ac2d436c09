#include "passproof/oracle/prover/symbolic/operands.h"

#include "passproof/oracle/prover/symbolic/typed_values.h"

namespace passproof::oracle::prover {

const Type& Operands::typeOf(const ir::Inst& value, Environment environment) {
  const Type* type = statics_.typeOfValue(value, environment);
  if (type == nullptr) throw Trap();
  return *type;
}

Value Operands::valueOf(const ir::Inst& value, Environment environment, const Frame* frame) {
  if (isRuntimeValue(value)) {
    const Variants& slot = frame->slots[plans_.placeOf(value)];
    return variantOf(graph_, slot, typeOf(value, environment).identity);
  }
  const Static* known = statics_.evaluate(value, environment);
  if (known == nullptr) throw Trap();
  return materialise_(*known);
}

Scalar Operands::scalarOf(const ir::Inst& value, Environment environment, const Frame* frame) {
  return exposed(graph_, path_.narrow(valueOf(value, environment, frame).at(0)));
}

} // namespace passproof::oracle::prover
