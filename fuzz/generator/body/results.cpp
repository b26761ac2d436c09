#include "passproof/fuzz/generator/body/results.h"

#include <array>

#include "passproof/fuzz/generator/body/arithmetic.h"
#include "passproof/fuzz/generator/body/blocks.h"
#include "passproof/fuzz/generator/body/buffers.h"
#include "passproof/fuzz/generator/body/sum.h"
#include "passproof/fuzz/generator/body/values.h"
#include "passproof/ir/types.h"

namespace passproof::fuzz::generator {

void leaveFunction(Body& body) {
  Inst* type = body.resultType();
  if (type == ir::u32Type(body.module())) {
    body.builder().ret(body.slots().sum());
    return;
  }
  // Other results carry the sum in one of their scalars, and so does the memory of an `inout`.
  const auto carrySum = [&](Inst* value) {
    std::vector<Inst*> steps;
    Inst* leaf = value->type();
    while (isComposite(leaf)) {
      for (Inst* step : choosePath(body, leaf)) steps.push_back(step);
      leaf = ir::typeAtPath(value->type(), steps);
    }
    if (!ir::isScalar(leaf)) return value;
    Inst* scalar = fromWord(body, leaf, body.slots().sum());
    return steps.empty() ? scalar : body.builder().insert(value, scalar, steps);
  };
  if (!type->is(Op::VoidType)) {
    body.builder().ret(ir::isScalar(type) ? fromWord(body, type, body.slots().sum())
                                          : carrySum(chooseValue(body, type)));
    return;
  }
  if (body.isMain()) {
    Inst* sum = body.slots().sum();
    body.builder().store(outputWord(body, body.u32(0)), sum);
  } else if (!body.pool().pointers().empty() && body.pool().pointers().front()->is(Op::Param)) {
    body.builder().store(body.pool().pointers().front(),
                         carrySum(body.builder().load(body.pool().pointers().front())));
  } else {
    writeOutput(body, body.slots().sum());
  }
  body.builder().ret();
}

std::uint32_t finishFunction(Body& body) {
  body.beginStatement();
  for (std::size_t slot = 1; slot < body.slots().size(); ++slot) {
    absorb(body, body.slots().read(slot));
  }
  std::vector<Inst*> memory = body.pool().pointers();
  if (body.isMain()) {
    memory.insert(memory.end(), body.program().globals.begin(), body.program().globals.end());
  }
  for (Inst* pointer : memory) {
    if (!pointer->is(Op::Param)) absorb(body, body.builder().load(pointer));
  }
  absorbUnused(body, 0);

  if (!body.features().earlyExits || !body.source().percent(10)) {
    leaveFunction(body);
    return body.cost().total();
  }
  // Both arms return, which leaves a merge block that nothing reaches.
  Inst* test = chooseCondition(body);
  const std::array blocks = {newBlock(body), newBlock(body), newBlock(body)};
  body.builder().ifElse(test, blocks[0], blocks[1], blocks[2]);
  for (Inst* arm : {blocks[0], blocks[1]}) {
    leaveThrough(body, arm, [&] {
      absorbWord(body, chooseWord(body));
      leaveFunction(body);
    });
  }
  enterBlock(body, blocks[2]);
  body.builder().unreachable();
  return body.cost().total();
}

} // namespace passproof::fuzz::generator
