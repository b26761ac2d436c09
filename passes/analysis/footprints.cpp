#include "passproof/passes/analysis/footprints.h"

#include "passproof/ir/types.h"

namespace passproof::passes {
namespace {

using ir::Inst;
using ir::Space;

Footprint footprintOf(const Inst& inst, Spaces spaces) {
  if (spaces == 0) return {};
  if (inst.is(ir::Op::Load) || inst.is(ir::Op::Store)) return {.pointers = {inst.operand(0)}};
  Footprint footprint{.anywhereIn = spaces & ~spaceBit(Space::Function)};
  if ((spaces & spaceBit(Space::Function)) == 0) return footprint;
  for (Inst* operand : inst.operands()) {
    if (isLocalPointer(*operand)) footprint.pointers.push_back(operand);
  }
  return footprint;
}

Spaces spacesTouched(const Footprint& footprint) {
  // Buffers of different spaces can be views of the same bytes.
  constexpr Spaces kBuffers = spaceBit(Space::Storage) | spaceBit(Space::Uniform);
  Spaces spaces = footprint.anywhereIn;
  for (const Inst* pointer : footprint.pointers) spaces |= spaceBit(ir::spaceOf(pointer->type()));
  return (spaces & kBuffers) != 0 ? spaces | kBuffers : spaces;
}

} // namespace

Footprint Footprints::readsOf(const Inst& inst) const {
  return footprintOf(inst, effectsOf(inst).reads);
}

Footprint Footprints::writesOf(const Inst& inst) const {
  return footprintOf(inst, effectsOf(inst).writes);
}

bool Footprints::mayMeet(const Footprint& left, const Footprint& right) const {
  if (left.anywhereIn != 0 && (left.anywhereIn & spacesTouched(right)) != 0) return true;
  if (right.anywhereIn != 0 && (right.anywhereIn & spacesTouched(left)) != 0) return true;
  for (Inst* leftPointer : left.pointers) {
    for (Inst* rightPointer : right.pointers) {
      if (aliases_.mayOverlap(leftPointer, rightPointer)) return true;
    }
  }
  return false;
}

} // namespace passproof::passes
