#pragma once

#include "passproof/ir/spirv/out/code.h"

namespace passproof::ir::spirv {

/// Writes a legalised function. `functions` holds its id, and those of its callees.
void writeFunction(Declarations& declarations, const FunctionIds& functions, const Inst& func);

} // namespace passproof::ir::spirv
