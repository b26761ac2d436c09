#pragma once

#include "passproof/fuzz/generator/body/body.h"
#include "passproof/fuzz/generator/body/flow.h"

// Loops around any statements.

namespace passproof::fuzz::generator {

void loopStatement(Body& body, Flow& flow);
/// Counts from 0 up to `limit`, which is at most `mostTrips`. `inside` may leave to `done`.
void countedLoop(Body& body, Inst* limit, std::uint32_t mostTrips,
                 const std::function<void(Inst* counter, const Exit& done)>& inside);
/// A loop with exits before or inside an inner construct. Single statements rarely add up to one.
void loopNestStatement(Body& body, Flow& flow);

} // namespace passproof::fuzz::generator
