#include "passproof/fuzz/check/execution.h"

#include <algorithm>

#include <fmt/core.h>

#include "passproof/fuzz/check/expectation.h"
#include "passproof/ir/error.h"
#include "passproof/oracle/run.h"
#include "passproof/oracle/tester/tester.h"

namespace passproof::fuzz {
namespace {

constexpr std::uint32_t kExecutedInputs = 96;

/// For the first invocation, and with no key but those of buffers.
std::vector<oracle::Input> definedInputsOf(const ir::Inst& entry) {
  oracle::Tester tester(entry, entry);
  tester.keepAgreeing();
  tester.test(kExecutedInputs);
  std::vector<oracle::Input> inputs = tester.agreeing();
  for (oracle::Input& input : inputs) {
    std::erase_if(input, [](const auto& one) { return !one.first.starts_with("0."); });
  }
  std::erase_if(inputs, [&](const oracle::Input& input) {
    return oracle::run(entry, input).status != oracle::RunResult::Status::Finished;
  });
  return inputs;
}

oracle::Counterexample exampleOf(const ir::Inst& entry, const oracle::Input& input) {
  return {.input = input, .before = oracle::run(entry, input).output};
}

} // namespace

oracle::Judgement judgeExecution(Side last, const Compilation& compilation) try {
  using oracle::Verdict;
  const ir::Inst& entry = *last.module->roots().at(0);
  const std::vector<oracle::Input> inputs = definedInputsOf(entry);
  const Execution execution = compilation.execute(entry, inputs);
  std::uint32_t agreed = 0;
  for (std::size_t index = 0; index < execution.outputs.size(); ++index) {
    Expectation given{.input = inputs[index], .output = execution.outputs[index], .isFresh = false};
    const Verdict verdict = holdTo(given, last).verdict;
    agreed += verdict == Verdict::Tested ? 1 : 0;
    if (verdict != Verdict::Mismatch) continue;
    oracle::Counterexample example = exampleOf(entry, inputs[index]);
    example.after = execution.outputs[index];
    return {.verdict = Verdict::Mismatch,
            .detail = "the emitted text gives other words when it is run",
            .entry = entry.name(),
            .counterexample = std::move(example)};
  }
  if (execution.problem) {
    oracle::Judgement problem = *execution.problem;
    if (problem.verdict == Verdict::NewUb) {
      problem.counterexample = exampleOf(entry, inputs.at(execution.outputs.size()));
      problem.counterexample->afterUb = problem.detail;
    }
    return problem;
  }
  return {.verdict = agreed != 0 ? Verdict::Tested : Verdict::Undecided,
          .reason = oracle::Reason::Executed,
          .detail =
              fmt::format("the emitted text was built and run, and agrees on {} inputs", agreed),
          .entry = entry.name(),
          .inputsTried = agreed};
} catch (const ir::Error& error) {
  return {.verdict = oracle::Verdict::Unsupported, .detail = error.what()};
}

} // namespace passproof::fuzz
