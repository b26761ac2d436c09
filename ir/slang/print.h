#pragma once

#include <string>

#include "passproof/ir/module.h"

namespace passproof::ir::slang {

/// Writes a verified module as Slang source that refines it, using only what the language defines.
/// Throws `Unsupported`, naming the construct, for what Slang cannot say.
std::string print(const Module& module);

} // namespace passproof::ir::slang
