#include <algorithm>
#include <array>

#include "passproof/fuzz/generator/body.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/types.h"

// Passes that unroll, peel, fuse or split loops work out trip counts and dependences. They give up
// on a loop with exits, calls or a running sum, so these have only a counter and array accesses.

namespace passproof::fuzz::generator {
namespace {

constexpr std::uint32_t kArrayLength = kOutputWords / 2;
constexpr std::uint32_t kLargestOffset = 2;
constexpr std::array kCounterTests = {Op::ULt, Op::SLt, Op::ULt, Op::SLt, Op::ULe, Op::SLe,
                                      Op::UGt, Op::SGt, Op::UGe, Op::SGe, Op::Ne};

bool passesTest(Op test, std::uint32_t left, std::uint32_t right) {
  const bool isSigned = test == Op::SLt || test == Op::SLe || test == Op::SGt || test == Op::SGe;
  const std::uint32_t bias = isSigned ? 1U << 31U : 0;
  if (left == right)
    return test == Op::ULe || test == Op::SLe || test == Op::UGe || test == Op::SGe;
  if (test == Op::Ne) return true;
  const bool wantsLess = test == Op::ULt || test == Op::SLt || test == Op::ULe || test == Op::SLe;
  return (left + bias < right + bias) == wantsLess;
}

} // namespace

/// Of either signedness, going either way under any test, and perhaps across a boundary. One that
/// `indexes` stays within an array, with room for an offset.
Body::Counter Body::anyCounter(bool indexes) {
  constexpr std::uint32_t kMostTrips = 5;
  Inst* type = ir::intType(program_.module, 32, source_.percent(50));
  while (true) {
    const std::uint32_t first =
        source_.pick({0U, 0U, 0U, 0U, 1U, 1U, 2U, 4U, 5U, ~0U, ~2U, 0x7ffffffeU, 0x80000001U});
    const std::uint32_t stride = source_.pick({1U, 1U, 1U, 1U, 2U, 3U, ~0U, ~1U});
    const Op step = source_.percent(75) ? Op::Add : Op::Sub;
    const Op test = source_.pick(kCounterTests);
    const std::uint32_t change = step == Op::Add ? stride : -stride;
    std::uint32_t limit = first + change * source_.below(kMostTrips + 1);
    limit += source_.pick({0U, 0U, 1U, ~0U});

    std::uint32_t trips = 0;
    bool fits = true;
    for (std::uint32_t at = first; trips <= kMostTrips && passesTest(test, at, limit);
         at += change) {
      fits = fits && at + kLargestOffset < kArrayLength && at < kArrayLength;
      ++trips;
    }
    if (trips > kMostTrips || (indexes && !fits) || (trips == 0 && source_.percent(90))) continue;
    return {ir::literal(type, first),
            ir::literal(type, limit),
            test,
            step,
            ir::literal(type, stride),
            trips};
  }
}

/// An element of a local array or of the outputs' second half, at a simple function of a counter.
Inst* Body::arrayElement(const ArrayLoop& loop) {
  Inst* array = source_.pick(loop.arrays);
  const std::uint32_t start = array == program_.output ? kArrayLength : 0;
  Inst* counter = source_.pick(loop.counters);
  const auto literal = [&](std::uint32_t value) { return ir::literal(counter->type(), value); };
  const std::uint32_t kind = source_.below(10);
  const std::uint32_t offset = start + (kind < 4 ? 0 : source_.below(kLargestOffset + 1));
  Inst* at = counter;
  if (kind == 9) {
    at = literal(offset);
  } else if (kind == 8) {
    at = builder_.compute(Op::Sub, {literal(start + kArrayLength - 1), counter});
  } else if (offset != 0) {
    at = builder_.compute(Op::Add, {counter, literal(offset)});
  }
  return builder_.address(array, {at});
}

void Body::updateElement(const ArrayLoop& loop) {
  Inst* value = source_.percent(75) ? builder_.load(arrayElement(loop)) : loop.invariant;
  if (source_.percent(70)) {
    Inst* other = source_.pick({loop.counters.back(), loop.invariant, u32(3)});
    value = builder_.compute(source_.pick({Op::Add, Op::Xor, Op::Sub}), {value, other});
  }
  builder_.store(arrayElement(loop), value);
}

/// The test is one that peeling or unswitching can settle.
void Body::updateElementIf(const ArrayLoop& loop) {
  Inst* test = loop.invariantTest;
  if (source_.percent(60)) {
    std::vector<Inst*> operands{loop.counters.back()};
    operands.push_back(ir::literal(operands[0]->type(), source_.below(5)));
    if (source_.percent(25)) {
      const Op op = source_.pick({Op::Add, Op::Sub, Op::Mul});
      operands[0] = builder_.compute(op, {operands[0], ir::literal(operands[0]->type(), 2)});
    }
    test = builder_.compute(source_.percent(25) ? Op::Eq : source_.pick(kCounterTests), operands);
  }
  Inst* merge = newBlock();
  const std::array arms = {newBlock(), source_.percent(40) ? newBlock() : merge};
  builder_.ifElse(test, arms[0], arms[1], merge);
  for (Inst* arm : arms) {
    if (arm == merge) continue;
    enter(arm);
    updateElement(loop);
    builder_.br(merge);
  }
  enter(merge);
}

void Body::arrayLoop(ArrayLoop loop, const Counter& counter) {
  Inst* header = newBlock();
  const Exit next{newBlock(), 0, level_};
  const Exit done{newBlock(), 0, level_};
  Inst* opening = builder_.loop(header, done.block, next.block, {counter.first});
  if (source_.percent(75)) opening->decorate(Op::Unroll);
  enter(header);
  Inst* current = ir::addParam(header, counter.first->type());
  loop.counters.push_back(current);
  const bool testsLast = counter.mostTrips > 0 && source_.percent(12);
  if (!testsLast) loopTest(builder_.compute(counter.test, {current, counter.limit}), done);
  for (std::uint32_t count = source_.pick({1U, 1U, 2U, 2U, 3U}); count > 0; --count) {
    if (loop.counters.size() == 1 && source_.percent(8)) {
      arrayLoop(loop, anyCounter(true));
    } else {
      source_.percent(loop.branchPercent) ? updateElementIf(loop) : updateElement(loop);
    }
  }
  builder_.br(next.block);
  enter(next.block);
  Inst* stepped = builder_.compute(counter.step, {current, counter.stride});
  if (testsLast) loopTest(builder_.compute(counter.test, {stepped, counter.limit}), done);
  builder_.br(header, {stepped});
  enter(done.block);
}

/// One loop, or two in a row that count alike.
void Body::arrayLoopsStatement() {
  ArrayLoop loop{.invariant = word(),
                 .invariantTest = condition(),
                 .branchPercent = source_.pick({0U, 0U, 50U, 80U})};
  Inst* type = ir::arrayType(ir::u32Type(program_.module), kArrayLength);
  for (std::uint32_t count = source_.below(3); count > 0; --count) {
    loop.arrays.push_back(builder_.var(type, chooseConstant(program_, source_, type)));
  }
  const std::vector<Inst*> locals = loop.arrays;
  if (locals.empty() || source_.percent(50)) loop.arrays.push_back(program_.output);
  const Counter counter = anyCounter(true);
  arrayLoop(loop, counter);
  if (source_.percent(45)) arrayLoop(loop, counter);
  for (Inst* local : locals) {
    absorbWord(builder_.load(builder_.address(local, {masked(word(), kArrayLength - 1)})));
  }
}

} // namespace passproof::fuzz::generator
