#include "passproof/oracle/interpreter/invocation.h"

#include "passproof/oracle/interpreter/ports.h"
#include "passproof/oracle/interpreter/steps.h"

namespace passproof::oracle {

/// The cells keep what an earlier run left, since each is written before it is read.
void Invocation::start(const Input& input, std::uint32_t number) {
  for (const Frame frame : state_.stack) state_.isActive[frame.routine] = 0;
  state_.stack.clear();
  state_.heap.clear();
  state_.next = 0;
  state_.fuel = {};
  state_.checkpoint.step = 0;
  state_.meetings = 0;
  state_.number = number;
  state_.isDiscarded = state_.shared.launch.isHelper(number);
  state_.effects.clear();
  state_.watchedLoop.reset();
  state_.ending = {};
  addNewCells(state_.code, state_.cells);
  loadValues(state_.program, input, state_.shared.launch, number, state_.cells);
  hasEnded_ = false;
}

Pause Invocation::resume() {
  if (hasEnded_) return state_.pause;
  state_.catchUp();
  runSteps(state_);
  hasEnded_ = state_.pause == Pause::Finished || state_.pause == Pause::Faulted;
  return state_.pause;
}

} // namespace passproof::oracle
