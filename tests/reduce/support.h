#pragma once

#include <string>

#include <gtest/gtest.h>

#include "../fuzz/support.h"
#include "passproof/fuzz/check/checker.h"

namespace passproof::fuzz {

inline CheckSettings wrongWorker(PassList passes = {}) {
  return {.compiler = {.exe = requireCompanion("wrong-worker"), .passes = std::move(passes)},
          .oracle = {.prove = false}};
}

inline Result faultOf(Checker& checker, const std::string& text, const PassList& passes) {
  Result result = checker.check("a.ir", {Format::Ir, text}, passes);
  EXPECT_TRUE(oracle::isFault(result.verdict())) << result.judgement.detail;
  return result;
}

/// Its one `add` is among a branch, a loop, a call and a struct that have nothing to do with it.
inline std::string clutteredProgram() {
  return programWith(R"(
  %odd: u32 = or %y, 1
  %quotient: u32 = udiv %x, %odd
  %pair: @Pair = construct %x, %quotient
  %large: bool = ugt %x, 9
  if %large, ^then, ^else, merge ^joined
^then:
  %called: u32 = call @mix, %pair, %y
  br ^joined(%called)
^else:
  br ^joined(%x)
^joined(%start: u32):
  loop ^head(%start, 8), merge ^done, continue ^next
^head(%value: u32, %left: u32):
  %more: bool = ne %left, 0
  if %more, ^next, ^done, merge ^never
^never:
  unreachable
^next:
  %half: u32 = lshr %left, 1
  %mixed: u32 = xor %value, %left
  br ^head(%mixed, %half)
^done:
  %r: u32 = mul %value, 3)") +
         R"(
struct @Pair {
  .first: u32
  .second: u32
}
func @mix(%pair: @Pair, %by: u32) -> u32 {
  %first: u32 = extract %pair, .first
  %sum: u32 = add %first, %by
  return %sum
}
)";
}

} // namespace passproof::fuzz
