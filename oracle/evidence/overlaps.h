#pragma once

#include "passproof/oracle/evidence/changes.h"
#include "passproof/oracle/statics/interface.h"

namespace passproof::oracle {

/// Whether accesses have changed in a program that uses several elements of an `Aliased` array of
/// descriptors. Those may be one buffer or image, which they are in no run.
bool mayConfuseElements(const Interface& before, const Changes& changes);
/// Whether reads and writes of memory that may overlap take turns otherwise than in `before`. A run
/// lays such memory apart or exactly together, and seldom at an offset.
bool reordersAliased(const Changes& changes);

} // namespace passproof::oracle
