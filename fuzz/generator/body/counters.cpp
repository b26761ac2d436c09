#include "passproof/fuzz/generator/body/counters.h"

#include "passproof/fuzz/generator/body/arithmetic.h"
#include "passproof/fuzz/generator/body/values.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/types.h"

namespace passproof::fuzz::generator {
namespace {

bool passesTest(Op test, std::uint32_t left, std::uint32_t right) {
  const bool isSigned = test == Op::SLt || test == Op::SLe || test == Op::SGt || test == Op::SGe;
  const std::uint32_t bias = isSigned ? 1U << 31U : 0;
  if (left == right) {
    return test == Op::ULe || test == Op::SLe || test == Op::UGe || test == Op::SGe;
  }
  if (test == Op::Ne) return true;
  const bool wantsLess = test == Op::ULt || test == Op::SLt || test == Op::ULe || test == Op::SLe;
  return (left + bias < right + bias) == wantsLess;
}

} // namespace

Counter chooseCounter(Body& body) {
  if (body.settings().focus == Focus::Loops && body.source().percent(60)) {
    return anyCounter(body, false);
  }
  Counter counter{.first = body.u32(0), .stride = body.u32(1), .mostTrips = 5, .isIndex = true};
  const std::uint32_t kind = body.source().below(10);
  if (kind < 3 && !body.environment().lengths.empty()) {
    counter.limit = body.source().pick(body.environment().lengths);
    return counter;
  }
  if (kind >= 7) {
    counter.mostTrips =
        kind == 9 && body.cost().repeats() == 1 && body.source().percent(30) ? 15 : 3;
    counter.limit = masked(body, chooseWord(body), counter.mostTrips);
    counter.isIndex = false;
    return counter;
  }
  const std::uint32_t trips = counter.mostTrips =
      body.source().pick({0U, 1U, 2U, 2U, 3U, 3U, 4U, 4U});
  counter.limit = body.u32(trips);
  switch (body.source().below(10)) {
  case 0: counter.test = Op::Ne; return counter;
  case 1: counter.test = Op::SLt; return counter;
  case 2: return {body.u32(trips), body.u32(0), Op::UGt, Op::Sub, body.u32(1), trips};
  case 3: return {body.u32(1), body.u32(2 * trips), Op::ULe, Op::Add, body.u32(2), trips};
  case 4: return {body.u32(~1U), body.u32(trips - 2), Op::SLt, Op::Add, body.u32(1), trips};
  default: return counter;
  }
}

Counter anyCounter(Body& body, bool indexes) {
  constexpr std::uint32_t kMostTrips = 5;
  Inst* type = ir::intType(body.module(), 32, body.source().percent(50));
  while (true) {
    const std::uint32_t first = body.source().pick(
        {0U, 0U, 0U, 0U, 1U, 1U, 2U, 4U, 5U, ~0U, ~2U, 0x7ffffffeU, 0x80000001U});
    const std::uint32_t stride = body.source().pick({1U, 1U, 1U, 1U, 2U, 3U, ~0U, ~1U});
    const Op step = body.source().percent(75) ? Op::Add : Op::Sub;
    const Op test = body.source().pick(kCounterTests);
    const std::uint32_t change = step == Op::Add ? stride : -stride;
    std::uint32_t limit = first + change * body.source().below(kMostTrips + 1);
    limit += body.source().pick({0U, 0U, 1U, ~0U});

    std::uint32_t trips = 0;
    bool fits = true;
    for (std::uint32_t at = first; trips <= kMostTrips && passesTest(test, at, limit);
         at += change) {
      fits = fits && at + kLargestOffset < kArrayLength && at < kArrayLength;
      ++trips;
    }
    if (trips > kMostTrips || (indexes && !fits) || (trips == 0 && body.source().percent(90))) {
      continue;
    }
    return {ir::literal(type, first),
            ir::literal(type, limit),
            test,
            step,
            ir::literal(type, stride),
            trips};
  }
}

} // namespace passproof::fuzz::generator
