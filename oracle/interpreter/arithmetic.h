#pragma once

#include "passproof/oracle/interpreter/invocation_state.h"

namespace passproof::oracle {

/// `op` of one or two scalars of this type, for the steps that are more than one opcode. A float
/// operation has Vulkan's freedoms.
Cell computeScalar(InvocationState& state, ir::Op op, const Type& type, Cell left, Cell right = {});

/// All the values that a float may have.
Interval intervalOf(const Observation& observation, Cell cell, unsigned width);
/// A float with these bits, which another permitted evaluation could put anywhere in `range`.
Cell floatWithin(InvocationState& state, std::uint64_t bits, Interval range);
/// Some value of this width, which the run's `Choice` picks.
Cell arbitraryScalar(const InvocationState& state, unsigned width);

} // namespace passproof::oracle
