#pragma once

#include "passproof/fuzz/languages/spirv/mutate/editor.h"

// Each of these edits the instruction at which the editor stands, if it is of the right kind. To
// add one, write such a function and list it in mutate.cpp.

namespace passproof::fuzz::spirv_edits {

// Respellings, which keep a module's meaning.

// respell_values.cpp
void flipSignedness(Editor& editor);
void mixSignedness(Editor& editor);
void respellConstant(Editor& editor);
void makeSpecConstantOp(Editor& editor);
void copyOperand(Editor& editor);
void commute(Editor& editor);
void negateComparison(Editor& editor);

// respell_composites.cpp
void shuffleOperand(Editor& editor);
void constructFromParts(Editor& editor);
void constructByInserts(Editor& editor);
void constructOperand(Editor& editor);
void splitPath(Editor& editor);

// respell_memory.cpp
void respellAccessChain(Editor& editor);
void copyMemory(Editor& editor);
void useInitializer(Editor& editor);
void makeVariableGlobal(Editor& editor);
void spillOperand(Editor& editor);
void accessWhole(Editor& editor);
void useBufferBlocks(Editor& editor);

// respell_control.cpp
void splitBlock(Editor& editor);
void splitLoopHeader(Editor& editor);
void addTrivialPhi(Editor& editor);
void branchForSelect(Editor& editor);
void respellBranch(Editor& editor);
void wrapInConstruct(Editor& editor);
void changeHint(Editor& editor);

// Mutations, which do not.

// mutations.cpp
void changeConstant(Editor& editor);
void changeOpcode(Editor& editor);
void changeOperand(Editor& editor);
void changeLane(Editor& editor);
void repeatInLoop(Editor& editor);

} // namespace passproof::fuzz::spirv_edits
