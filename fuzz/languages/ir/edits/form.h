#pragma once

#include <memory>

#include "passproof/fuzz/languages/form.h"

namespace passproof::fuzz {

/// Throws `ir::Error`.
std::unique_ptr<Form> makeIrForm(const Program& program);

} // namespace passproof::fuzz
