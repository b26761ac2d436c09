#pragma once

#include <span>

#include "passproof/fuzz/generator/aimed/writer.h"

// A step adds a few instructions to a function. One that finds nothing to work on adds none.

namespace passproof::fuzz::aimed {

struct Step {
  void (*write)(Writer&);
  PerTopic weights;
};

std::span<const Step> allSteps();
/// Draws one by the program's weights.
void writeStep(Writer& at);
/// Does with a definition, parameter or type whatever makes an output depend on it.
void exercise(Writer& at, Inst* subject);

/// Runs an earlier instruction again, at these odds with one thing changed.
void repeat(Writer& at, const Inst& original, unsigned variedPercent);

// Numbers (chains.cpp) and composites (composites.cpp).

void chainStep(Writer& at);
void constantChainStep(Writer& at);
/// One that may have undefined behaviour, so it stands under a branch.
void riskyChainStep(Writer& at);
void compositeStep(Writer& at);
void payloadStep(Writer& at);
/// Passes an array, as an unsized one, to a new function outside any generic.
void measureInCallee(Writer& at, Inst* array);
void lengthStep(Writer& at);
/// An index that comes straight out of an array, so only a branch keeps it in range.
void indirectIndexStep(Writer& at);

// Memory (accesses.cpp).

Inst* newVariable(Writer& at, Inst* type);
/// Stores `value` in a new variable, whose contents are read before that and after it.
void overwriteVariable(Writer& at, Inst* value);
void loadThrough(Writer& at, Inst* pointer);
void storeThrough(Writer& at, Inst* pointer);
/// Through a pointer that the caller can see, if there is one.
void storeSum(Writer& at);
/// Gives a load or a store its flags and its sharing.
Inst* qualified(Writer& at, Inst* access);
/// Two accesses to one place, with something between them that may or may not touch it.
void accessTwice(Writer& at, Inst* pointer);
/// Reads a word and then writes it, directly or in a call, so only the next iteration sees that.
void carryRoundLoop(Writer& at, Inst* cell);
void interferenceStep(Writer& at);
void addressStep(Writer& at);
void variableStep(Writer& at);
void loadStep(Writer& at);
void storeStep(Writer& at);
void outsideStep(Writer& at);

// Calls, tables and existentials (calls.cpp).

/// Specialises until what comes out is no generic. Null if no table fits.
Inst* instantiate(Context& at, Inst* generic);
void callFunction(Writer& at, Inst* callee);
/// Uses one or all of the entries of a table or an id.
void useTable(Writer& at, Inst* table);
Inst* newExistential(Writer& at, Inst* type);
/// Gives the value inside, and brings its type and table into scope.
Inst* openExistential(Writer& at, Inst* existential);
/// Dispatches through an existential, a table or an id that is chosen at run time.
void dispatchOn(Writer& at, Inst* interface);
void compareType(Writer& at, Inst* type);
void callStep(Writer& at);
void recursionStep(Writer& at);
void tableStep(Writer& at);
void dispatchStep(Writer& at);
void typeTestStep(Writer& at);
void optionalStep(Writer& at);

} // namespace passproof::fuzz::aimed
