#pragma once

#include <set>
#include <string>

#include "passproof/ir/module.h"

namespace passproof::oracle::prover {

/// The names that `outlineSharedMemory` gives the workgroup variables which the module may read.
std::set<std::string> workgroupVariablesRead(const ir::Module& module);
/// Leaves no buffer and no workgroup variable. A store to a variable that is not among `read` may
/// vanish.
void outlineSharedMemory(ir::Module& module, const std::set<std::string>& read);

} // namespace passproof::oracle::prover
