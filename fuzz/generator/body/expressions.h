#pragma once

#include "passproof/fuzz/generator/body/body.h"

// Statements that compute a new value from those in the pool.

namespace passproof::fuzz::generator {

void computeStatement(Body& body);
void extractStatement(Body& body);
/// A chain of inserts, whose depths may differ.
void insertStatement(Body& body);
/// Does again what was done before, perhaps with a store in between, for passes that merge twins.
void repeatStatement(Body& body);

} // namespace passproof::fuzz::generator
