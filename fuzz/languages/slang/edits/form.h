#pragma once

#include <memory>

#include "passproof/fuzz/languages/form.h"

namespace passproof::fuzz {

/// Its size counts tokens. With `keepsMeaning`, it only takes out what nothing uses.
std::unique_ptr<Form> makeSlangForm(const Program& program, bool keepsMeaning);

} // namespace passproof::fuzz
