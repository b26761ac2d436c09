#pragma once

#include <optional>

#include "passproof/fuzz/generator/body/body.h"

// Witness tables, and the methods and constants in them.

namespace passproof::fuzz::generator {

/// A null interface or type stands for any. Witnesses from nearby come first.
std::optional<Witness> pickWitness(Body& body, Inst* interface, Inst* type = nullptr);
/// A table of this type, perhaps chosen at run time.
Inst* chooseTable(Body& body, Inst* type);
/// Uses one method or constant of a table.
void callThrough(Body& body, const Witness& witness, Inst* self);
/// Uses one of any table in scope, if there is one.
void callMethod(Body& body);
/// Through the first method of an interface, which always gives a word. Null if none is known.
Inst* wordFromAbstract(Body& body, Inst* value);

} // namespace passproof::fuzz::generator
