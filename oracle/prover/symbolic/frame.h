#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "passproof/oracle/prover/symbolic/plan.h"
#include "passproof/oracle/prover/symbolic/value.h"

namespace passproof::oracle::prover {

/// One call of a function. A slot has one variant for each type that its value may have at run
/// time.
struct Frame {
  std::span<Variants> argumentsOf(std::uint32_t block) {
    const Plan::Block& range = plan->blocks[block];
    return std::span(arguments).subspan(range.firstParameter, range.body - range.first);
  }

  const Plan* plan = nullptr;
  Environment environment = nullptr;
  /// By step, its value.
  std::vector<Variants> slots;
  /// By parameter, what waits for its block to run.
  std::vector<Variants> arguments;
  /// By block, the paths that wait for it.
  std::vector<Term> arrivals;
  /// By block, what its `if` or `switch` last branched on.
  std::vector<Term> selectors;
  Term returned = kFalse;
  Value result;
  /// The innermost loop's header, and whether a test for leaving it has folded to a constant.
  std::optional<std::uint32_t> loop;
  bool loopIsCounted = false;
};

} // namespace passproof::oracle::prover
