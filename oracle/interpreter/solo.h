#pragma once

#include "passproof/oracle/interpreter/invocation.h"

namespace passproof::oracle {

/// Runs a started invocation to its end, and completes the observation. Wherever it waits, the
/// input's `Others` stand in for the rest of its workgroup.
void runSolo(const Program& program, SharedState& shared, Invocation& invocation);

} // namespace passproof::oracle
