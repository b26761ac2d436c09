#pragma once

#include "passproof/fuzz/generator/body/body.h"

// Existentials: making them, opening them and testing their types.

namespace passproof::fuzz::generator {

Inst* makeExistential(Body& body, Inst* type, unsigned depth);
/// Returns the value inside. It joins the pool, and its type and table the environment.
Inst* openExistential(Body& body, Inst* existential);

void dispatchStatement(Body& body);
void typeTestStatement(Body& body);
/// An existential that may be empty. It stays out of the pool, whose values can all be opened.
void optionalStatement(Body& body);

} // namespace passproof::fuzz::generator
