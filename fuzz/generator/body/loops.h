#pragma once

#include "passproof/fuzz/generator/body/body.h"
#include "passproof/fuzz/generator/body/flow.h"

// Loops around any statements.

namespace passproof::fuzz::generator {

void loopStatement(Body& body, Flow& flow);
/// A loop with exits before or inside an inner construct. Single statements rarely add up to one.
void loopNestStatement(Body& body, Flow& flow);

} // namespace passproof::fuzz::generator
