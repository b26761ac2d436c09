#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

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

/// `waitsFor` is the execution scope of a control barrier.
void addBarrier(Builder& builder, std::optional<std::uint64_t> waitsFor, std::uint64_t scope,
                std::uint64_t semantics);
/// `unequal` is the second mask of a comparison.
std::string atomicName(spv::Op opcode, std::uint64_t scope, std::uint64_t semantics,
                       std::uint64_t unequal);

/// An atomic operation, such as `add`, on what an `OpImageTexelPointer` names.
Inst* imageAtomic(BodyImporter& body, const Instruction& texel, const std::string& name,
                  InstSpan arguments);

/// The scope or the memory semantics at this operand.
std::uint64_t settingAt(BodyImporter& body, const Instruction& source, std::size_t index);

/// `type` is null for an opcode with no result.
Inst* emitNamed(Builder& builder, Op op, Inst* type, const std::string& name, InstSpan arguments);
/// An effect that no run shows, but that a proof must keep.
void emitQuiet(Builder& builder, const std::string& what, InstSpan arguments);

} // namespace passproof::ir::spirv
