#pragma once

#include "passproof/fuzz/compilers/result.h"
#include "passproof/fuzz/languages/reader.h"

namespace passproof::fuzz {

/// Says a fault's counterexample in the shader's own words, if both sides are SPIR-V. The readings
/// are those of `fault.before` and `fault.after`.
void explain(Result& fault, const Reading& before, const Reading& after);

} // namespace passproof::fuzz
