#pragma once

#include "passproof/ir/spirv/in/body.h"

namespace passproof::ir::spirv {

/// Fills `func`, which has its parameters, from the instructions of a SPIR-V function.
///
/// SPIR-V marks a loop in its header, where the IR enters one from the block before. Its phis
/// become block parameters, and a conditional branch with no merge block is given one. Blocks that
/// cannot run are left out.
void importFunction(BodyImporter& body, std::span<const Instruction> instructions, Inst* func);

} // namespace passproof::ir::spirv
