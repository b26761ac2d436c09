#pragma once

#include <optional>

#include "passproof/ir/inst.h"
#include "passproof/ir/outside/operation.h"

namespace passproof::ir::outside {

/// What an access has without a `sharing` decoration: `Workgroup` in workgroup memory, else
/// `Private`.
Sharing usualSharing(Space space);
std::optional<Sharing> findSharing(std::string_view words);

/// Of a `load` or a `store`.
Sharing sharingOf(const Inst& access);
/// Leaves the usual one unwritten. The access must have no such decoration yet.
void setSharing(Inst* access, Sharing sharing);

/// Coherent within one of SPIR-V's scopes.
Sharing coherentWithin(std::uint64_t scope);

} // namespace passproof::ir::outside
