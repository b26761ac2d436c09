#include "passproof/ir/outside/sharing.h"

#include <spirv/unified1/spirv.hpp11>

#include "passproof/ir/module.h"
#include "passproof/ir/outside/words.h"
#include "passproof/ir/types.h"

namespace passproof::ir::outside {

Sharing usualSharing(Space space) {
  return space == Space::Workgroup ? Sharing::Workgroup : Sharing::Private;
}

std::optional<Sharing> findSharing(std::string_view words) {
  for (const Sharing sharing : allOf<Sharing>()) {
    if (wordsFor(sharing) == words) return sharing;
  }
  return std::nullopt;
}

Sharing sharingOf(const Inst& access) {
  const Inst* mark = access.decoration(Op::Sharing);
  return mark != nullptr ? *findSharing(mark->operand(0)->name())
                         : usualSharing(spaceOf(access.operand(0)->type()));
}

void setSharing(Inst* access, Sharing sharing) {
  if (sharing == usualSharing(spaceOf(access->operand(0)->type()))) return;
  access->decorate(Op::Sharing, {access->module().string(wordsFor(sharing))});
}

Sharing coherentWithin(std::uint64_t scope) {
  switch (static_cast<spv::Scope>(scope)) {
  case spv::Scope::CrossDevice:
  case spv::Scope::Device:
  case spv::Scope::QueueFamily: return Sharing::Device;
  case spv::Scope::Workgroup: return Sharing::Workgroup;
  case spv::Scope::Subgroup: return Sharing::Subgroup;
  default: return Sharing::NonPrivate;
  }
}

} // namespace passproof::ir::outside
