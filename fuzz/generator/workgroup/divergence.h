#pragma once

#include "passproof/fuzz/generator/workgroup/shared_memory.h"
#include <functional>

// Control flow that parts the invocations of a workgroup.

namespace passproof::fuzz::generator {

/// One that most often differs between the invocations of a workgroup.
Inst* divergentCondition(SharedMemory& memory);
/// Writes `inside` where only some invocations go, or in a loop that they leave at different times,
/// or just as it is. So it must hold no barrier that waits.
void perhapsDivergently(SharedMemory& memory, const std::function<void()>& inside);
/// Makes a word that came from other invocations reach an output. It stays out of the pool, since a
/// statement may repeat the loads and calls in there at any later place.
void takeIn(Body& body, Inst* word);

} // namespace passproof::fuzz::generator
