#pragma once

#include <optional>
#include <vector>

#include "passproof/ir/analysis/structure.h"
#include "passproof/ir/builder.h"

// How the IR's branches are spelled in SPIR-V.

namespace passproof::ir::spirv {

struct Edge {
  Inst* target = nullptr;
  std::vector<Inst*> arguments;
  /// A block that holds nothing but this branch, and is left out.
  Inst* via = nullptr;
};

/// An `if` that only decides whether to leave a construct. SPIR-V needs no merge block for it,
/// and spirv-opt's loop passes only know loops that are written without one.
struct ShortBranch {
  Edge ifTrue;
  Edge ifFalse;
};
std::optional<ShortBranch> shortBranchOf(const Structure& structure, const Inst& ifInst);

/// Throws `Unsupported` unless SPIR-V lets `terminator`, from inside `from`, go to these targets.
void checkExits(const Structure& structure, const Construct& from, const Inst& terminator,
                InstSpan targets);

/// The cases of a switch, ordered so that one which falls through comes just before the next.
/// Empty if they share blocks in any other way.
std::optional<std::vector<Case>> orderedCases(const Structure& structure, const Inst& switchInst);

} // namespace passproof::ir::spirv
