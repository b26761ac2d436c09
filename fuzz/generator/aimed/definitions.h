#pragma once

#include "passproof/fuzz/generator/aimed/world.h"

// Each of these brings what it defines into the scope of `at`, and uses only what is there already.
// `place` is at the top level or in a generic, and `size` is a number of instructions.

namespace passproof::fuzz::aimed {

// Functions and generics (callables.cpp).

/// Its signature mentions only what `visible` has.
Inst* defineFunction(Context& at, const Scope& visible, ir::Place place, std::uint32_t size,
                     std::vector<Inst*> agenda = {});
/// One more of this type.
Inst* defineFunctionOfType(Context& at, Inst* type, ir::Place place, std::uint32_t size);
/// One that only passes its parameters on to `callee`, which it may get as a parameter too.
Inst* defineRelay(Context& at, Inst* callee);
Inst* defineGeneric(Context& at, const Scope& visible, ir::Place place, std::uint32_t size);
/// A generic struct over one type, and perhaps a table for it.
void defineBox(Context& at);
/// A pure instruction outside any function, and most often one that is nearly the same.
std::vector<Inst*> defineValues(Context& at, ir::Place place);

// Interfaces and tables (tables.cpp).

/// With a few tables.
Inst* defineInterface(Context& at, std::uint32_t size);
Inst* defineTable(Context& at, ir::Place place, Inst* interface, Inst* type);
/// A copy that lists its entries in another order, and may differ in them.
Inst* defineTwinTable(Context& at, Inst* table);

// Globals (globals.cpp).

void defineGlobals(Context& at);
/// If its type has no constant, `main` gives it a value.
void definePrivate(Context& at, Inst* type);
void defineSpecConstant(Context& at);

} // namespace passproof::fuzz::aimed
