#pragma once

#include "passproof/ir/inst.h"
#include "passproof/oracle/words.h"

namespace passproof::oracle {

struct Parting {
  /// Null if none was found.
  const ir::Inst* inst = nullptr;
  /// It is an instruction of `before`, which `after` lacks.
  bool isGone = false;
};

/// The first instruction at which the runs of two entry points part, on an input that shows a
/// fault. Where a changed instruction gives an unchanged one another value, that is the changed
/// one.
Parting partingOf(const ir::Inst& before, const ir::Inst& after, const Input& input);

} // namespace passproof::oracle
