#pragma once

#include "passproof/fuzz/generator/body/body.h"

// Passes that split variables, or see through copies and inserts, have to keep track of each part
// of a nested value. These statements move a few such values about, whole and in parts.

namespace passproof::fuzz::generator {

void aggregateStatement(Body& body);

} // namespace passproof::fuzz::generator
