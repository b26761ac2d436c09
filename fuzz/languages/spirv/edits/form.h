#pragma once

#include <memory>

#include "passproof/fuzz/languages/form.h"

namespace passproof::fuzz {

/// Takes a binary. Throws `ir::Error`.
std::unique_ptr<Form> makeSpirvForm(const Program& program);

} // namespace passproof::fuzz
