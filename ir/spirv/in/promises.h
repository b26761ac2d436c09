#pragma once

#include <algorithm>
#include <cstdint>

#include "passproof/ir/spirv/in/locals.h"

namespace passproof::ir::spirv {

// What a module promises becomes an effect whose breach is undefined behaviour.

/// What a function may do to memory that is not its own.
enum class Effects : std::uint8_t { Any, Reads, None };

/// By the `Pure` and `Const` controls of an `OpFunction`.
Effects effectsAllowedBy(const Instruction& function);

struct Purity {
  Effects own = Effects::Any;
  /// The least that any of its callers may do. A parameter may point to their own memory.
  Effects ofCallers = Effects::Any;

  [[nodiscard]] Effects onGlobals() const { return std::max(own, ofCallers); }
};

/// Puts a broken promise in front of each instruction that does more than `purity` allows.
void promisePurity(Inst& func, Purity purity);

/// For an access with these decorations, which may forbid it.
void promiseAccess(Builder& builder, AccessFlags flags, bool reads, bool writes);
/// `address` is a multiple of `bytes`.
void promiseAlignment(Builder& builder, Inst* address, std::uint64_t bytes);
/// For what `Uniform` and `Alignment` say of an instruction's result.
void promiseOfResult(Locals& locals, const Instruction& source, Inst* result);
/// For a descriptor that is used. Without `NonUniform`, a device may take that of another
/// invocation.
void promiseDescriptor(Builder& builder, Inst* binding, Inst* place, bool isNonUniform);
/// For the buffer that a pointer leads into, before an instruction that uses it.
void promiseBuffers(Locals& locals, const Instruction& source);
/// For the pointers that an `OpFunctionCall` passes, unless its parameters are `Aliased`.
void promiseDistinctArguments(Locals& locals, const Instruction& call);

} // namespace passproof::ir::spirv
