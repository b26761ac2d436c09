#pragma once

#include "passproof/ir/outside/operation.h"
#include "passproof/ir/spirv/in/pointers.h"

// The instructions that reach outside one invocation. They become the IR's named operations;
// docs/spirv.md lists the names. Each function gives false for an instruction not of its kind.

namespace passproof::ir::spirv {

bool translateImage(Locals& locals, Pointers& pointers, const Instruction& source);
bool isAtomic(spv::Op opcode);
/// Barriers and atomics.
bool translateSharedAccess(Locals& locals, Pointers& pointers, const Instruction& source);
/// Derivatives, subgroup operations, interpolation and helper invocations.
bool translateInvocations(Locals& locals, const Instruction& source);
bool translateRayQuery(Locals& locals, const Instruction& source);
/// What gives rays, hits, vertices or tasks to another stage. After one that ends its invocation,
/// the block still needs a terminator.
bool translateHandover(Locals& locals, const Instruction& source);

/// An atomic operation, such as `add`, on what an `OpImageTexelPointer` names.
Inst* imageAtomic(Locals& locals, Pointers& pointers, Id texelPointer,
                  const outside::Atomic& atomic, InstSpan arguments);

} // namespace passproof::ir::spirv
