#pragma once

#include "passproof/oracle/prover/decide.h"

namespace passproof::oracle::prover {

/// Whether `after` refines `before` in outline, and so in truth. A failure says nothing, since an
/// outline may break a claim on inputs that no program has.
bool holdsInOutline(const ir::Inst& before, const ir::Inst& after, Tools& tools);

} // namespace passproof::oracle::prover
