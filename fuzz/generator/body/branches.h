#pragma once

#include "passproof/fuzz/generator/body/body.h"
#include "passproof/fuzz/generator/body/flow.h"

// Statements that branch forwards.

namespace passproof::fuzz::generator {

void ifStatement(Body& body, Flow& flow);
/// An operation that only a branch keeps defined, so it must not be moved above that branch.
void guardedOperationStatement(Body& body);
/// `if ... { break }`, or `continue`, or `return`.
void exitStatement(Body& body, Flow& flow);
void switchStatement(Body& body, Flow& flow);

} // namespace passproof::fuzz::generator
