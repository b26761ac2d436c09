#pragma once

#include <cstdint>

#include "passproof/ir/outside/operation.h"
#include "passproof/ir/spirv/in/body.h"

// The instructions that reach outside one invocation. They become the IR's named operations;
// docs/spirv.md lists the names. Each function gives false for an instruction not of its kind.

namespace passproof::ir::spirv {

bool translateImage(BodyImporter& body, const Instruction& source);
/// Barriers and atomics.
bool translateSharedAccess(BodyImporter& body, const Instruction& source);
/// Derivatives, subgroup operations, interpolation and helper invocations.
bool translateInvocations(BodyImporter& body, const Instruction& source);
bool translateRayQuery(BodyImporter& body, const Instruction& source);
/// Access chains, loads and stores on a pointer that `isAddress`.
bool translateAddressed(BodyImporter& body, const Instruction& source);

/// Whether this id is a pointer that the IR holds as a 64-bit number.
bool isAddress(BodyImporter& body, Id id);

/// An atomic operation, such as `add`, on what an `OpImageTexelPointer` names.
Inst* imageAtomic(BodyImporter& body, const Instruction& texel, const outside::Atomic& atomic,
                  InstSpan arguments);

/// The scope or the memory semantics at this operand.
std::uint64_t settingAt(BodyImporter& body, const Instruction& source, std::size_t index);

} // namespace passproof::ir::spirv
