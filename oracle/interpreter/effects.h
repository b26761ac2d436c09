#pragma once

#include <cstdint>
#include <optional>

#include "passproof/oracle/interpreter/invocation_state.h"

// Writes the run's list of effects. docs/verdicts.md gives the words of each entry.

namespace passproof::oracle {

/// `step` has just read or written the buffer at this byte.
void recordVolatile(InvocationState& state, const Step& step, const Region& buffer,
                    std::uint64_t offset);
void recordEffect(InvocationState& state, const NamedStep& named);
/// The result's cell holds what the atomic loaded.
void recordAtomic(InvocationState& state, const NamedStep& named);
void recordBarrier(InvocationState& state, const NamedStep& named, std::uint64_t covered);

/// What `before` covered with a barrier of this kind, if that is its next effect at this point.
std::optional<std::uint64_t> coveredBefore(const InvocationState& state, const NamedStep& barrier);

} // namespace passproof::oracle
