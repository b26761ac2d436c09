#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "passproof/ir/inst.h"

namespace passproof::ir::spirv {

/// What an entry point uses.
struct Reach {
  /// Callees before their callers, so the entry point is last.
  std::vector<Inst*> funcs;
  std::vector<Inst*> globals;
};

/// Throws `Unsupported` if the entry point reaches anything that a pass has to lower first.
Reach reachOf(Inst* entry);

/// Throws `Unsupported`: SPIR-V cannot express `what`, at `place`, and `pass` would remove it.
[[noreturn]] void cannotEmit(const std::string& what, const Inst& place,
                             std::string_view pass = {});

} // namespace passproof::ir::spirv
