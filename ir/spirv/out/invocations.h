#pragma once

#include "passproof/ir/inst.h"
#include <string_view>

namespace passproof::ir::spirv {

/// Throws `Unsupported` unless the emitter can write this operation on the outside: a barrier, an
/// atomic on integers or a subgroup operation, with all its settings, or a promise.
void requireSpelling(const Inst& inst);

/// Whether the entry point's contract on this subject has this word.
bool contractSays(const Inst& entry, std::string_view subject, std::string_view word);

/// Whether a buffer needs `Coherent`, which is all that the GLSL450 model has to say `sharing`
/// with.
bool needsCoherent(const Inst& buffer);

/// Whether this is a barrier or a collective, or calls a function that may hold one.
bool meetsOtherInvocations(const Inst& inst);

} // namespace passproof::ir::spirv
