#pragma once

#include "passproof/ir/builder.h"
#include "passproof/ir/outside/operation.h"

namespace passproof::ir::outside {

/// Adds an instruction with the operation's name. `type` is null for an opcode with no result.
Inst* emit(Builder& builder, Op op, Inst* type, const Operation& operation, InstSpan arguments);
/// Adds an effect that no run shows, but that a proof must keep.
void emitQuiet(Builder& builder, std::string note, InstSpan arguments);
void emitPromise(Builder& builder, Promise promise, InstSpan arguments);

/// Adds a barrier that covers the memory which `semantics` names.
void emitBarrier(Builder& builder, const Operation& barrier, std::uint64_t semantics);
/// Adds `OpControlBarrier` if there is an execution scope to wait for, else `OpMemoryBarrier`.
void emitSpirvBarrier(Builder& builder, std::optional<std::uint64_t> waitsFor, std::uint64_t scope,
                      std::uint64_t semantics);

/// The second operand of a `barrier` with these of SPIR-V's memory semantics.
std::uint32_t coveredBy(std::uint64_t semantics);

} // namespace passproof::ir::outside
