#pragma once

#include <string>

#include <fmt/core.h>

#include "support.h"

// Work that takes far longer than any test waits.

namespace passproof::fuzz {

/// With this `--solver-budget`, Z3 spends hours on `slowIdentity`.
inline constexpr std::uint32_t kEndlessBudget = 4'000'000'000;

/// It gives `%x`, as a quotient times its divisor plus the remainder, and then applies `last`.
inline std::string slowIdentity(const std::string& last = "or %s, 0") {
  return programWith("%d: u32 = or %y, 1\n%q: u32 = udiv %x, %d\n%m: u32 = urem %x, %d\n"
                     "%p: u32 = mul %q, %d\n%s: u32 = add %p, %m\n%r: u32 = " +
                     last);
}

inline std::string plainIdentity() {
  return programWith("%z: u32 = and %y, 0\n%r: u32 = or %x, %z");
}

/// A valid module on which spirv-val spends over half a minute for each function.
inline std::string deeplyNested(int functions = 20) {
  constexpr int kDepth = 1023;
  std::string text = "OpCapability Shader\nOpMemoryModel Logical GLSL450\n"
                     "OpEntryPoint GLCompute %f0 \"main\"\nOpExecutionMode %f0 LocalSize 1 1 1\n"
                     "%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%bool = OpTypeBool\n"
                     "%yes = OpConstantTrue %bool\n";
  for (int function = 0; function < functions; ++function) {
    text += fmt::format("%f{0} = OpFunction %void None %fn\n%e{0} = OpLabel\n", function);
    const int first = function * kDepth;
    for (int level = first; level < first + kDepth; ++level) {
      text += fmt::format("OpSelectionMerge %m{0} None\nOpBranchConditional %yes %h{0} %m{0}\n"
                          "%h{0} = OpLabel\n",
                          level);
    }
    for (int level = first + kDepth; level-- > first;) {
      text += fmt::format("OpBranch %m{0}\n%m{0} = OpLabel\n", level);
    }
    text += "OpReturn\nOpFunctionEnd\n";
  }
  return text;
}

} // namespace passproof::fuzz
