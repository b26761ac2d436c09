#pragma once

#include <cstdint>

#include "passproof/ir/module.h"

namespace passproof::fuzz {

/// A hash of everything that a module's text shows. It tells that a pass left a module as it was,
/// at a fraction of the cost of printing.
std::uint64_t fingerprint(const ir::Module& module);

} // namespace passproof::fuzz
