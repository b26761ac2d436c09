#pragma once

#include "passproof/fuzz/generator/workgroup/shared_memory.h"

// Statements that pass words between invocations through memory.

namespace passproof::fuzz::generator {

/// Gives every slot of workgroup memory a value.
void initializeRegions(SharedMemory& memory);
/// Reads and writes of one region in turn, so that the same slots are on both sides of a barrier.
void exchangeStatement(SharedMemory& memory);
/// Folds a region's slots into the first, half of them in each round.
void reductionStatement(SharedMemory& memory);
/// Atomics on the totals, whose order does not matter and whose results nothing uses.
void totalsStatement(SharedMemory& memory);
/// A word that all invocations read from the same slot.
Inst* broadcastWord(SharedMemory& memory);

} // namespace passproof::fuzz::generator
