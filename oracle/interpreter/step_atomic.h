#pragma once

#include <span>

#include "passproof/oracle/interpreter/shared_scalar.h"

namespace passproof::oracle {

/// What the atomic stores, given what it found.
Cell updatedValue(InvocationState& state, const NamedStep& named, const Type& type, Cell old,
                  std::span<const TypedCells> arguments);

/// Carries out an atomic on a scalar of this type, and returns what it found there. `Scalar` is a
/// `SharedScalar`, or has the same four members for it.
template <typename Scalar>
Cell performAtomic(InvocationState& state, const NamedStep& named, Scalar& scalar, const Type& type,
                   std::span<const TypedCells> arguments) {
  SharedState& shared = state.shared;
  const Touch access = {.invocation = state.number,
                        .place = state.place(),
                        .writes = named.atomic != ir::outside::AtomicKind::Load,
                        .sharing = named.fence.scope,
                        .atomic = named.atomic,
                        .isResultUsed = named.isResultUsed,
                        .operand = arguments.empty() ? 0 : state.cells[arguments.front().at].bits};
  if (access.writes || shared.hasRivals) ++state.meetings;
  const Contention contention = scalar.touch(access);
  const Cell old = scalar.read();
  if (access.writes) {
    const Cell fresh = updatedValue(state, named, type, old, arguments);
    const bool isOpen =
        contention.ofMemory && state.settings().isCompared && state.settings().role == Role::Before;
    scalar.write(isOpen ? Cell::unknown(fresh.bits) : fresh);
  }
  if (shared.hasRivals) shared.races.orderAround(scalar.spot(), access, named.fence);
  return contention.ofValue ? distrusted(state, old, type.width) : old;
}

} // namespace passproof::oracle
