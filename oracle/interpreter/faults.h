#pragma once

#include "passproof/oracle/interpreter/invocation_state.h"

// How a step stops its invocation. Like the steps, these return whether it goes on.

namespace passproof::oracle {

inline constexpr const char* kBadAccess = "an access out of range";

inline constexpr const char* kLoopsOn = "a loop that goes on and on";

inline bool pauseAt(InvocationState& state, Pause pause) {
  state.pause = pause;
  return false;
}

bool stop(InvocationState& state, Observation::Status status, const char* cause);
/// Undefined behaviour.
bool trap(InvocationState& state, const char* cause);
bool trap(InvocationState& state, TrapCause cause);
/// Throws what the translator could not translate.
[[noreturn]] void refuse(const InvocationState& state, const Step& step);
[[noreturn]] void refuseWrongType();

/// The invocation is about to depend on `value`, and goes by its bits.
bool steerBy(InvocationState& state, Cell value, const char* cause);
bool hasFuel(InvocationState& state);

} // namespace passproof::oracle
