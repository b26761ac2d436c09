#pragma once

#include <cstdint>

#include "passproof/fuzz/generator/body/body.h"

// Reads and writes of the input and output buffers.

namespace passproof::fuzz::generator {

/// The address of one of this invocation's output words. `builder` may be in any function.
Inst* outputWord(Program& program, ir::Builder& builder, Inst* index);
Inst* outputWord(Body& body, Inst* index);
/// Puts the first `count` words of the input in the pool.
void loadInputs(Body& body, std::uint32_t count);
/// Stores to most outputs, for expressions to be grafted on to.
void copyToOutputs(Body& body);
void writeOutput(Body& body, Inst* word);

void bufferStatement(Body& body);
/// Arithmetic with all of Vulkan's freedoms. It goes straight to an output of its own, because
/// whatever depended on it could no longer be judged exactly.
void looseFloatStatement(Body& body);

} // namespace passproof::fuzz::generator
