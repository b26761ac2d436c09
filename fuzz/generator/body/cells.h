#pragma once

#include "passproof/fuzz/generator/body/body.h"
#include "passproof/fuzz/generator/body/flow.h"

// A cell is one word of memory with a short life of its own: a run of reads and updates, direct or
// through small helpers, before, inside and after a construct. Unlike a variable in the pool it is
// not read at the end. That is what passes which forward, merge or drop accesses have to judge.

namespace passproof::fuzz::generator {

void cellStatement(Body& body, Flow& flow);
/// A helper with a global of its own, which must last from one call to the next.
void statefulHelperStatement(Body& body);

} // namespace passproof::fuzz::generator
