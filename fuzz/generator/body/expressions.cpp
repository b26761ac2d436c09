#include "passproof/fuzz/generator/body/expressions.h"

#include <utility>

#include "passproof/fuzz/generator/body/buffers.h"
#include "passproof/fuzz/generator/body/memory.h"
#include "passproof/fuzz/generator/body/sum.h"
#include "passproof/fuzz/generator/body/values.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/types.h"

namespace passproof::fuzz::generator {

void computeStatement(Body& body) {
  Inst* type =
      ir::resolve(body.source().percent(75) ? body.types().arithmetic() : body.types().data());
  if (body.source().percent(85)) {
    body.pool().add(makeValue(body, type, body.source().between(1, 2)));
    return;
  }
  Inst* first = chooseValue(body, type);
  Inst* second = chooseValue(body, type);
  body.pool().add(body.builder().select(chooseCondition(body), first, second));
}

void extractStatement(Body& body) {
  Inst* composite = body.pool().pickWhere(isComposite);
  if (composite == nullptr) return computeStatement(body);
  body.pool().add(
      body.builder().extract(composite, choosePath(body, composite->type(), composite)));
}

void insertStatement(Body& body) {
  Inst* composite = body.pool().pickWhere(isComposite);
  if (composite == nullptr || composite->type()->is(Op::UnsizedType) || body.source().percent(25)) {
    composite = chooseValue(body, body.types().array());
  }
  for (std::uint32_t count = body.source().between(1, 3); count > 0; --count) {
    const std::vector<Inst*> steps = choosePath(body, composite->type());
    Inst* type = ir::typeAtPath(composite->type(), steps);
    if (canMake(body, type)) {
      composite = body.builder().insert(composite, chooseValue(body, type, 0), steps);
    }
  }
  body.pool().add(composite);
  absorb(body, composite);
}

void repeatStatement(Body& body) {
  std::vector<Pool::Value> candidates;
  for (const Pool::Value& earlier : body.pool().values()) {
    const Inst& inst = *earlier.inst;
    if (inst.parent() == nullptr || !inst.parent()->is(Op::Block)) continue;
    if (inst.is(Op::Load) || inst.is(Op::Call)) candidates.insert(candidates.end(), 3, earlier);
    if (inst.has(ir::Pure)) candidates.push_back(earlier);
  }
  if (candidates.empty()) return computeStatement(body);
  const Pool::Value earlier = body.source().pick(candidates);
  const Inst& inst = *earlier.inst;
  if (!inst.has(ir::Pure) && body.source().percent(60)) {
    body.source().percent(50) ? storeStatement(body) : writeOutput(body, chooseWord(body));
  }
  std::vector<Inst*> operands = inst.operands();
  const bool swappable = inst.has(ir::Commutative) || inst.is(Op::Sub) || inst.is(Op::ULt);
  if (swappable && body.source().percent(40)) std::swap(operands[0], operands[1]);
  body.cost().charge(earlier.cost);
  // Without its flags: swapped operands may wrap.
  absorb(body,
         body.pool().add(body.builder().emit(inst.op(), inst.type(), operands), earlier.cost));
}

} // namespace passproof::fuzz::generator
