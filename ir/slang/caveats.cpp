// What the text of a snapshot leaves open, and what follows for a verdict.

#include <algorithm>
#include <cmath>

#include "passproof/ir/constants.h"
#include "passproof/ir/scalar.h"
#include "passproof/ir/slang/import.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"

namespace passproof::ir::slang {
namespace {

bool isFloatLiteral(const Inst& value) {
  return value.is(Op::Const) && isFloatLike(value.type());
}

double floatIn(const Inst& value) {
  return floatFromBits(value.bits(), bitWidth(value.type()));
}

/// Whether a constant could have been folded from this into a float that prints inexactly.
bool makesFloat(const Inst& inst) {
  return inst.is(Op::UToF) || inst.is(Op::SToF) ||
         (inst.is(Op::Bitcast) && isFloatLike(inst.type()));
}

} // namespace

std::vector<double> floatsOf(const Module& module) {
  std::vector<double> floats;
  for (const Inst* value : module.root()->hoisted()) {
    if (isFloatLiteral(*value) && value->isUsed() && std::isfinite(floatIn(*value))) {
      floats.push_back(floatIn(*value));
    }
  }
  std::ranges::sort(floats);
  return floats;
}

void blurFloats(Module& module) {
  for (Inst* value : snapshot(module.root()->hoisted())) {
    const bool isDefault = std::ranges::any_of(
        value->users(), [](const Inst* user) { return user->is(Op::SpecConst); });
    if (isFloatLiteral(*value) && floatIn(*value) != 0 && !isDefault) {
      module.replaceUses(value, undefConst(value->type()));
    }
  }
  for (Inst* inst : descendants(*module.root())) {
    if (makesFloat(*inst)) module.replace(inst, undefConst(inst->type()));
  }
}

std::optional<Doubt> doubtBetween(const Caveats& before, const Caveats& after) {
  if (before.enumsLookAlike || after.enumsLookAlike) {
    return Doubt{.kind = Doubt::Kind::EnumsLookAlike, .forbidsProof = true};
  }
  if (before.floats.empty() && after.floats.empty()) return std::nullopt;
  // Lost digits mislead only where a step folds them. The step that makes a derivative is all
  // floats, so blurring would leave nothing of it.
  const bool isTrusted = (before.hasBareDerivatives || before.floats == after.floats) &&
                         !before.hasUnknownFloats && !after.hasUnknownFloats;
  return Doubt{.kind = Doubt::Kind::PrintedFloats,
               .forbidsProof = before.floats != after.floats,
               .questionsFaults = !isTrusted};
}

} // namespace passproof::ir::slang
