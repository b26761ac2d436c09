#include "passproof/fuzz/generator/body/array_loops.h"

#include <array>

#include "passproof/fuzz/generator/body/arithmetic.h"
#include "passproof/fuzz/generator/body/blocks.h"
#include "passproof/fuzz/generator/body/buffers.h"
#include "passproof/fuzz/generator/body/counters.h"
#include "passproof/fuzz/generator/body/sum.h"
#include "passproof/fuzz/generator/body/values.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/types.h"

namespace passproof::fuzz::generator {
namespace {

struct ArrayLoop {
  std::vector<Inst*> arrays;
  /// Those of the loops around this place.
  std::vector<Inst*> counters;
  Inst* invariant;
  Inst* invariantTest;
  unsigned branchPercent;
};

/// An element of a local array or of the outputs' second half, at a simple function of a counter.
Inst* arrayElement(Body& body, const ArrayLoop& loop) {
  Inst* array = body.source().pick(loop.arrays);
  const std::uint32_t start = array == body.program().output ? kArrayLength : 0;
  Inst* counter = body.source().pick(loop.counters);
  const auto literal = [&](std::uint32_t value) { return ir::literal(counter->type(), value); };
  const std::uint32_t kind = body.source().below(10);
  const std::uint32_t offset = start + (kind < 4 ? 0 : body.source().below(kLargestOffset + 1));
  Inst* at = counter;
  if (kind == 9) {
    at = literal(offset);
  } else if (kind == 8) {
    at = body.builder().compute(Op::Sub, {literal(start + kArrayLength - 1), counter});
  } else if (offset != 0) {
    at = body.builder().compute(Op::Add, {counter, literal(offset)});
  }
  return array == body.program().output ? outputWord(body, at)
                                        : body.builder().address(array, {at});
}

void updateElement(Body& body, const ArrayLoop& loop) {
  Inst* value =
      body.source().percent(75) ? body.builder().load(arrayElement(body, loop)) : loop.invariant;
  if (body.source().percent(70)) {
    Inst* other = body.source().pick({loop.counters.back(), loop.invariant, body.u32(3)});
    value = body.builder().compute(body.source().pick({Op::Add, Op::Xor, Op::Sub}), {value, other});
  }
  body.builder().store(arrayElement(body, loop), value);
}

/// The test is one that peeling or unswitching can settle.
void updateElementIf(Body& body, const ArrayLoop& loop) {
  Inst* test = loop.invariantTest;
  if (body.source().percent(60)) {
    std::vector<Inst*> operands{loop.counters.back()};
    operands.push_back(ir::literal(operands[0]->type(), body.source().below(5)));
    if (body.source().percent(25)) {
      const Op op = body.source().pick({Op::Add, Op::Sub, Op::Mul});
      operands[0] = body.builder().compute(op, {operands[0], ir::literal(operands[0]->type(), 2)});
    }
    test = body.builder().compute(
        body.source().percent(25) ? Op::Eq : body.source().pick(kCounterTests), operands);
  }
  Inst* merge = newBlock(body);
  const std::array arms = {newBlock(body), body.source().percent(40) ? newBlock(body) : merge};
  body.builder().ifElse(test, arms[0], arms[1], merge);
  for (Inst* arm : arms) {
    if (arm == merge) continue;
    enterBlock(body, arm);
    updateElement(body, loop);
    body.builder().br(merge);
  }
  enterBlock(body, merge);
}

void arrayLoop(Body& body, ArrayLoop loop, const Counter& counter) {
  Inst* header = newBlock(body);
  Inst* next = newBlock(body);
  Inst* done = newBlock(body);
  Inst* opening = body.builder().loop(header, done, next, {counter.first});
  if (body.source().percent(75)) opening->decorate(Op::Unroll);
  enterBlock(body, header);
  Inst* current = ir::addParam(header, counter.first->type());
  loop.counters.push_back(current);
  const bool testsLast = counter.mostTrips > 0 && body.source().percent(12);
  if (!testsLast) {
    continueIf(body, body.builder().compute(counter.test, {current, counter.limit}), done, 0);
  }
  for (std::uint32_t count = body.source().pick({1U, 1U, 2U, 2U, 3U}); count > 0; --count) {
    if (loop.counters.size() == 1 && body.source().percent(8)) {
      arrayLoop(body, loop, anyCounter(body, true));
    } else {
      body.source().percent(loop.branchPercent) ? updateElementIf(body, loop)
                                                : updateElement(body, loop);
    }
  }
  body.builder().br(next);
  enterBlock(body, next);
  Inst* stepped = body.builder().compute(counter.step, {current, counter.stride});
  if (testsLast) {
    continueIf(body, body.builder().compute(counter.test, {stepped, counter.limit}), done, 0);
  }
  body.builder().br(header, {stepped});
  enterBlock(body, done);
}

} // namespace

void arrayLoopsStatement(Body& body) {
  ArrayLoop loop{.invariant = chooseWord(body),
                 .invariantTest = chooseCondition(body),
                 .branchPercent = body.source().pick({0U, 0U, 50U, 80U})};
  Inst* type = ir::arrayType(ir::u32Type(body.module()), kArrayLength);
  for (std::uint32_t count = body.source().below(3); count > 0; --count) {
    loop.arrays.push_back(
        body.builder().var(type, chooseConstant(body.program(), body.source(), type)));
  }
  const std::vector<Inst*> locals = loop.arrays;
  if (locals.empty() || body.source().percent(50)) loop.arrays.push_back(body.program().output);
  const Counter counter = anyCounter(body, true);
  arrayLoop(body, loop, counter);
  if (body.source().percent(45)) arrayLoop(body, loop, counter);
  for (Inst* local : locals) {
    absorbWord(body, body.builder().load(body.builder().address(
                         local, {masked(body, chooseWord(body), kArrayLength - 1)})));
  }
}

} // namespace passproof::fuzz::generator
