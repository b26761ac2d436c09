#pragma once

#include <cstdint>
#include <vector>

#include "passproof/ir/inst.h"
#include "passproof/ir/outside/operation.h"

namespace passproof::oracle {

/// One thing that can matter to what a program does: a variable, a function, a block, a parameter
/// or an instruction.
struct Line {
  const ir::Inst* inst = nullptr;
  /// A hash of all that it says, but for which other lines it uses.
  std::uint64_t text = 0;
  /// How many branches and loops it lies in, with those around its first call.
  std::uint32_t depth = 0;
  /// The innermost branch that may have parted the invocations that run it. See `Partings`.
  const ir::Inst* partedBy = nullptr;
};

/// What an entry point can reach, in order, without the code that is plainly dead.
std::vector<Line> listingOf(const ir::Inst& entry);

/// What an external instruction's name stands for. `Unknown` for any other instruction.
ir::outside::Operation operationOf(const ir::Inst& inst);

/// Whether an operand is a line of its own, and so is left out of its user's text.
bool isListed(const ir::Inst& operand);

} // namespace passproof::oracle
