#pragma once

#include "passproof/ir/spirv/module.h"

namespace passproof::fuzz::spirv_edits {

using ir::spirv::Id;
using ir::spirv::editing::Instruction;
using ir::spirv::editing::Module;
using ir::spirv::editing::Words;

} // namespace passproof::fuzz::spirv_edits
