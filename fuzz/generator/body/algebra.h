#pragma once

#include "passproof/fuzz/generator/body/body.h"

// Folders and peephole rules each fire on one or two opcodes with special operands. Other
// statements meet any one such case too rarely, so these pack many of them into a few instructions.

namespace passproof::fuzz::generator {

/// One operation on `first`, whose other operands are special constants or `other`.
Inst* algebraStep(Body& body, Inst* first, Inst* other);
/// Several operations on constants alone, or several short chains from one input.
void algebraStatement(Body& body);

} // namespace passproof::fuzz::generator
