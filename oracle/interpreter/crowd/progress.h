#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "passproof/oracle/interpreter/invocation_state.h"

namespace passproof::oracle {

/// How far an invocation has come: for each call that is under way, the round of each loop that it
/// is in, and then the instruction. Two that are equal are at the same instance of an instruction.
/// Of two others, the lesser must go on first, as it may still join the greater.
using Progress = std::vector<std::uint64_t>;

/// Works that out from the structure of one module's functions.
class ProgressMeter {
public:
  void measure(const InvocationState& state, Progress& progress);

private:
  struct Standing {
    /// Rises along the structured order of its function.
    std::uint32_t order = 0;
    /// The headers of the loops around it, from the outermost.
    std::vector<const ir::Inst*> loops;
  };
  const Standing& standingOf(const ir::Inst& inst);
  void add(const InvocationState& state, const ir::Inst& inst, Progress& progress);

  std::unordered_map<const ir::Inst*, Standing> standings_;
};

} // namespace passproof::oracle
