#include "passproof/oracle/interpreter/crowd/progress.h"

#include "passproof/ir/analysis/structure.h"
#include "passproof/oracle/statics/statics.h"

namespace passproof::oracle {

const ProgressMeter::Standing& ProgressMeter::standingOf(const ir::Inst& inst) {
  if (const auto known = standings_.find(&inst); known != standings_.end()) return known->second;
  const ir::Structure structure(*inst.parent()->parent());
  std::uint32_t order = 0;
  for (const ir::Inst* block : structure.order()) {
    std::vector<const ir::Inst*> loops;
    for (const ir::Construct* around = structure.constructOf(block); around != nullptr;
         around = around->parent) {
      if (around->kind == ir::Construct::Kind::Loop)
        loops.insert(loops.begin(), around->terminator->operand(0));
    }
    standings_[block] = {order++, {}};
    for (const ir::Inst* member : block->body()) {
      const bool canWait =
          member->is(ir::Op::Call) || ir::info(member->op()).typing == ir::Typing::External;
      if (canWait) standings_[member] = {order++, loops};
    }
  }
  return standings_.at(&inst);
}

void ProgressMeter::add(const InvocationState& state, const ir::Inst& inst, Progress& progress) {
  // The call of the entry point is in no block.
  if (!isRuntimeValue(inst)) return;
  const Standing& standing = standingOf(inst);
  for (const ir::Inst* header : standing.loops) {
    progress.insert(progress.end(),
                    {standings_.at(header).order, state.trips[state.code.loops.at(header)]});
  }
  progress.push_back(standing.order);
}

void ProgressMeter::measure(const InvocationState& state, Progress& progress) {
  progress.clear();
  for (const Frame frame : state.stack) {
    add(state, *state.code.origins[frame.resume - 1], progress);
    progress.push_back(frame.routine);
  }
  add(state, *state.place(), progress);
}

} // namespace passproof::oracle
