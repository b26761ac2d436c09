#pragma once

#include "passproof/fuzz/generator/aimed/world.h"

namespace passproof::fuzz::aimed {

/// Gives a new function a body of about `size` instructions. It uses most of its parameters, and
/// exercises all of `agenda`, whatever that takes.
void writeBody(Context at, Inst* func, std::uint32_t size, std::vector<Inst*> agenda = {});

} // namespace passproof::fuzz::aimed
