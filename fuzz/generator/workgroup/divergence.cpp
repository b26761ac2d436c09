#include "passproof/fuzz/generator/workgroup/divergence.h"

#include "passproof/fuzz/generator/body/arithmetic.h"
#include "passproof/fuzz/generator/body/blocks.h"
#include "passproof/fuzz/generator/body/loops.h"
#include "passproof/fuzz/generator/body/sum.h"
#include "passproof/fuzz/generator/body/values.h"

namespace passproof::fuzz::generator {

Inst* divergentCondition(SharedMemory& memory) {
  Body& body = memory.body();
  if (body.source().percent(35)) return chooseCondition(body);
  const Op op = body.source().pick({Op::ULt, Op::UGe, Op::Eq, Op::Ne});
  Inst* tested = body.source().percent(50) ? masked(body, memory.self(), 3) : memory.self();
  return body.builder().compute(op, {tested, body.u32(body.source().between(1, 3))});
}

void perhapsDivergently(SharedMemory& memory, const std::function<void()>& inside) {
  Body& body = memory.body();
  const std::uint32_t kind = body.source().below(10);
  if (kind < 4) return inside();
  if (kind < 7) return guarded(body, divergentCondition(memory), inside);
  if (kind == 7) return branched(body, divergentCondition(memory), inside, inside);
  Inst* trips = masked(body, body.source().percent(50) ? memory.self() : chooseWord(body), 3);
  countedLoop(body, trips, 3, [&](Inst* /*counter*/, const Exit& /*done*/) { inside(); });
}

void takeIn(Body& body, Inst* word) {
  if (body.source().percent(75)) return absorbWord(body, word);
  body.pool().add(body.builder().compute(Op::Add, {word, body.slots().sum()}));
}

} // namespace passproof::fuzz::generator
