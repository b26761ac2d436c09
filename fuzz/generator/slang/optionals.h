#pragma once

#include "passproof/fuzz/generator/body/body.h"

// Values of Slang's `Optional<T>`.

namespace passproof::fuzz::generator {

Inst* makeOptional(Body& body, Inst* type, unsigned depth);
void absorbOptional(Body& body, Inst* optional);

} // namespace passproof::fuzz::generator
