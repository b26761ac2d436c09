#include "passproof/oracle/prover/symbolic/plan.h"

#include <algorithm>

#include "passproof/ir/analysis/structure.h"
#include "passproof/ir/control.h"
#include "passproof/oracle/statics/partings.h"

namespace passproof::oracle::prover {

std::vector<const ir::Inst*> Plans::dependenciesOf(const ir::Inst& inst) {
  std::vector<const ir::Inst*> found;
  const auto addBeneath = [&](const ir::Inst* value) {
    if (value == nullptr) return;
    for (const ir::Inst* inner : statics_.runtimeValues(*value)) {
      if (std::ranges::find(found, inner) == found.end()) found.push_back(inner);
    }
  };
  for (const ir::Use& use : inst.operandUses()) {
    addBeneath(isRuntimeValue(*use.value()) ? use.value()->storedType() : use.value());
  }
  addBeneath(inst.storedType());
  return found;
}

void Plans::findLoops(Plan& plan) const {
  // By step, the first step past its innermost loop. Inner loops come later, and overwrite.
  std::vector<std::uint32_t> loopEnds(plan.steps.size(), kNowhere);
  for (const Plan::Block& block : plan.blocks) {
    const ir::Inst& terminator = *plan.steps[block.end - 1].inst;
    if (!terminator.is(ir::Op::Loop)) continue;
    Plan::Block& header = plan.blocks[placeOf(*terminator.operand(0))];
    header.loopEnd = placeOf(*ir::mergeOf(terminator));
    header.asksToUnroll = terminator.decoration(ir::Op::Unroll) != nullptr;
    const std::uint32_t end = plan.blocks[header.loopEnd].first;
    PASSPROOF_ASSERT(header.first < end);
    std::fill(loopEnds.begin() + header.first, loopEnds.begin() + end, end);
  }
  for (std::uint32_t user = 0; user < plan.steps.size(); ++user) {
    const auto noteUse = [&](const ir::Inst* value) {
      const std::uint32_t place = isRuntimeValue(*value) ? places_[value->id()] : kNowhere;
      if (place != kNowhere && user >= loopEnds[place]) plan.steps[place].outlivesLoop = true;
    };
    for (const ir::Use& use : plan.steps[user].inst->operandUses()) noteUse(use.value());
    std::ranges::for_each(plan.steps[user].dependencies, noteUse);
  }
}

const Plan& Plans::of(const ir::Inst& func) {
  if (const auto known = plans_.find(&func); known != plans_.end()) return known->second;
  Plan plan;
  const auto nextStep = [&] { return static_cast<std::uint32_t>(plan.steps.size()); };
  for (const ir::Inst* block : ir::structuredOrder(func)) {
    places_[block->id()] = static_cast<std::uint32_t>(plan.blocks.size());
    Plan::Block range{.first = nextStep(), .body = nextStep()};
    for (const ir::Inst* inst : block->children()) {
      places_[inst->id()] = nextStep();
      plan.steps.push_back({.inst = inst, .dependencies = dependenciesOf(*inst)});
      if (inst->is(ir::Op::Param)) ++range.body;
    }
    range.end = nextStep();
    range.firstParameter = plan.parameterCount;
    plan.parameterCount += range.body - range.first;
    plan.blocks.push_back(range);
  }
  findLoops(plan);
  for (const auto& [block, branches] : partingsOf(func)) {
    for (const ir::Inst* branch : branches)
      plan.blocks[placeOf(*block)].partedBy.push_back(placeOf(*branch->parent()));
  }
  return plans_[&func] = std::move(plan);
}

} // namespace passproof::oracle::prover
