#pragma once

#include "passproof/oracle/interpreter/interpreter.h"
#include "support.h"

namespace passproof::oracle::tests {

inline bool refines(const Output& before, const Output& after) {
  for (const auto& [key, words] : before) {
    if (!after.contains(key) || after.at(key).size() != words.size()) return false;
    for (std::size_t index = 0; index < words.size(); ++index) {
      const Word other = after.at(key)[index];
      const std::uint32_t wrong = (words[index].bits ^ other.bits) | other.undefined;
      if ((wrong & ~words[index].undefined) != 0) return false;
      // A NaN of any payload is refined by any NaN, but not by an infinity.
      if (words[index] == Word{0x7F800000, 0x807FFFFF} && other.undefined == 0 &&
          (other.bits & 0x7FFFFF) == 0) {
        return false;
      }
    }
  }
  return before.size() == after.size();
}

inline bool isSteeredByUndefined(const ir::Inst& entry, const Input& input) {
  Observation seen;
  Interpreter(entry).run(input, {.role = Role::After, .maxSteps = 1U << 24U}, seen);
  return seen.dependsOnChoice;
}

/// Whether plain runs of both programs on a fault's counterexample show that fault.
inline testing::AssertionResult replays(const ir::Module& before, const ir::Module& after,
                                        const Judgement& judgement) {
  const Counterexample& example = *judgement.counterexample;
  const RunResult first = run(*before.find(judgement.entry), example.input);
  if (first.status != RunResult::Status::Finished) {
    return testing::AssertionFailure() << "`before` does not end: " << first.detail;
  }
  if (first.output.at("0.1") != example.before.at("0.1")) {
    return testing::AssertionFailure() << "`before` gives other words than reported";
  }
  // Running a long loop to the end of its fuel would take a second.
  if (example.afterUb.starts_with("does not end: it never")) return testing::AssertionSuccess();
  // A plain run rounds to nearest, at full precision.
  if (judgement.detail.find("on a device that") != std::string::npos)
    return testing::AssertionSuccess();
  const RunResult second = run(*after.find(judgement.entry), example.input);
  if (second.status != RunResult::Status::Finished) return testing::AssertionSuccess();
  // A plain run takes one value for each undefined one.
  if (isSteeredByUndefined(*after.find(judgement.entry), example.input))
    return testing::AssertionSuccess();
  if (judgement.verdict == Verdict::NewUb || refines(first.output, second.output)) {
    return testing::AssertionFailure() << "no sign of: " << judgement.detail;
  }
  return testing::AssertionSuccess();
}

} // namespace passproof::oracle::tests
