#pragma once

#include <vector>

#include "passproof/fuzz/generator/body/body.h"

// Values of a wanted type: picked from the pool, constant, or computed from others.

namespace passproof::fuzz::generator {

bool canMake(Body& body, Inst* type);
/// One from the pool, a constant, or a new one with operations up to `depth` deep.
Inst* chooseValue(Body& body, Inst* type, unsigned depth = 1);
/// A new one, where the type allows that. It does not join the pool.
Inst* makeValue(Body& body, Inst* type, unsigned depth);
/// A `u32` that is unlikely to be known before the program runs.
Inst* chooseWord(Body& body);
/// Most conditions go both ways on random inputs.
Inst* chooseCondition(Body& body);
/// An index that is in range for a composite type of this length.
Inst* chooseIndex(Body& body, Inst* composite, Inst* length);
/// One step or more into a composite type. If that is an unsized array, `unsized` is its value.
std::vector<Inst*> choosePath(Body& body, Inst* type, Inst* unsized = nullptr);

} // namespace passproof::fuzz::generator
