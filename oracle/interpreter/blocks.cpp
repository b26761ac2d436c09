#include "passproof/oracle/interpreter/blocks.h"

namespace passproof::oracle {

using ir::Inst;

void Blocks::reach(const Inst& block) {
  if (scope_.labelOf(block).isReached) return;
  for (const Inst* parameter : block.params()) {
    // Those of the first block are the routine's, and have their cells.
    if (block.previous() != nullptr) scope_.slotOf(*parameter) = scope_.reserve(*parameter);
  }
  scope_.labelOf(block).isReached = true;
  reached_.push_back(&block);
}

void Blocks::link(std::uint32_t step, std::uint32_t Step::* field, const Inst& block) {
  reach(block);
  edges_.push_back({step, field, &block});
}

/// A jump to the very next step is needless, except in the table of a switch.
void Blocks::dropJumpTo(const Inst& next) {
  Code& code = scope_.emitter().code();
  if (edges_.empty() || edges_.back().block != &next) return;
  if (edges_.back().step + 1 != code.steps.size()) return;
  if (code.origins.back()->is(ir::Op::Switch) || code.steps.back().action != Action::Jump) return;
  edges_.pop_back();
  code.steps.pop_back();
  code.origins.pop_back();
}

const Inst* Blocks::startNext() {
  if (reached_.empty()) return nullptr;
  const Inst& block = *reached_.back();
  reached_.pop_back();
  dropJumpTo(block);
  Label& label = scope_.labelOf(block);
  label.step = scope_.emitter().placeLabel();
  if (label.loop != 0) {
    // Not by `emit`, since no instruction is there to be refused if the code is too long.
    Code& code = scope_.emitter().code();
    code.steps.push_back({.action = Action::Iterate, .a = label.loop - 1});
    code.origins.push_back(block.lastChild());
  }
  return &block;
}

void Blocks::resolveLinks() {
  std::vector<Step>& steps = scope_.emitter().code().steps;
  for (const Edge& edge : edges_) steps[edge.step].*edge.field = scope_.labelOf(*edge.block).step;
  edges_.clear();
}

} // namespace passproof::oracle
