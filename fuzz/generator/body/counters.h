#pragma once

#include <array>
#include <cstdint>

#include "passproof/fuzz/generator/body/body.h"

// How loops count.

namespace passproof::fuzz::generator {

/// A loop runs while `test(counter, limit)`, and steps its counter by `step(counter, stride)`.
struct Counter {
  Inst* first;
  Inst* limit;
  Op test = Op::ULt;
  Op step = Op::Add;
  Inst* stride;
  std::uint32_t mostTrips;
  /// It counts 0, 1, 2 and so on, so it can index an array as long as its limit.
  bool isIndex = false;
};

/// The length of the arrays that a counter indexes, and the most that may be added to it.
inline constexpr std::uint32_t kArrayLength = kOutputWords / 2;
inline constexpr std::uint32_t kLargestOffset = 2;
inline constexpr std::array kCounterTests = {Op::ULt, Op::SLt, Op::ULt, Op::SLt, Op::ULe, Op::SLe,
                                             Op::UGt, Op::SGt, Op::UGe, Op::SGe, Op::Ne};

/// Most often one that counts up from 0.
Counter chooseCounter(Body& body);
/// Of either signedness, going either way under any test, and perhaps across a boundary. One that
/// `indexes` stays within an array, with room for an offset.
Counter anyCounter(Body& body, bool indexes);

} // namespace passproof::fuzz::generator
