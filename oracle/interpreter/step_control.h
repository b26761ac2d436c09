#pragma once

#include "passproof/oracle/interpreter/invocation_state.h"

// The steps that steer: branches, loops, calls and dispatch. A `bool` says whether the invocation
// goes on. Those that may translate more code take their step by value, as the steps then move.

namespace passproof::oracle {

bool goTo(InvocationState& state, Cell condition, std::uint32_t target);
bool switchOn(InvocationState& state, const Step& step);
bool iterate(InvocationState& state, const Step& step);
bool enterCall(InvocationState& state, Step step);
void finishCall(InvocationState& state, const Step& step);
bool dispatch(InvocationState& state, Step step);

} // namespace passproof::oracle
