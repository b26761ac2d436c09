#pragma once

#include <span>

#include "passproof/oracle/interpreter/invocation_state.h"

namespace passproof::oracle {

/// One invocation of a program, which can be paused and resumed. Several may take turns over the
/// same program and shared state, which must outlast them.
class Invocation {
public:
  Invocation(Program& program, SharedState& shared) : state_(program, shared) {}

  /// Goes to the start, with the input's built-ins, spec constants and arguments. Call it after
  /// `SharedState::start`. Throws `ir::Error` if the input does not fit.
  void start(const Input& input, std::uint32_t number);

  /// Runs until it ends or must wait for others. Once it has ended, this only says how again.
  /// After an exception, such as `ir::Unsupported`, it must be started anew.
  Pause resume();

  /// Before resuming from a collective, put its result in the cells that its step names.
  [[nodiscard]] const NamedStep& waitsAt() const { return state_.code.named[state_.waitsAt]; }
  [[nodiscard]] InvocationState& state() { return state_; }

private:
  InvocationState state_;
  bool hasEnded_ = true;
};

} // namespace passproof::oracle
