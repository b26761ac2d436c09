#pragma once

#include <cstdint>

#include "passproof/ir/module.h"

namespace passproof::fuzz {

/// A hash of everything that a module's text shows. It tells that a pass left one module alone, at
/// a fraction of the cost of printing; it is no use between two modules.
std::uint64_t fingerprint(const ir::Module& module);

} // namespace passproof::fuzz
