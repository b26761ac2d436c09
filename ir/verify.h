#pragma once

#include "passproof/ir/module.h"

namespace passproof::ir {

/// Throws `Error` for the first rule of docs/ir.md that the module breaks. The error quotes the
/// instruction, and has its position if it was parsed.
void verify(const Module& module);

} // namespace passproof::ir
