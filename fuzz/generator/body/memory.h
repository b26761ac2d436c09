#pragma once

#include <vector>

#include "passproof/fuzz/generator/body/body.h"

// Variables and globals.

namespace passproof::fuzz::generator {

/// Initialises it, and puts its pointer in the pool.
Inst* newVariable(Body& body, Inst* type);
/// Whole variables may alias. Part of one is passed only `alone`, as the call's one pointer, so
/// that copying it in and out is legal. SPIR-V takes parameters not to alias at all.
Inst* pointerArgument(Body& body, Inst* type, std::vector<Inst*>& passed, bool alone);

void variableStatement(Body& body);
void loadStatement(Body& body);
void storeStatement(Body& body);
/// Adds a slot, or assigns to one.
void slotStatement(Body& body);

} // namespace passproof::fuzz::generator
