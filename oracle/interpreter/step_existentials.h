#pragma once

#include "passproof/oracle/interpreter/invocation_state.h"

// The steps on existentials and tables. A `bool` says whether the invocation goes on.

namespace passproof::oracle {

bool wrapExistential(InvocationState& state, const Step& step);
bool unwrapExistential(InvocationState& state, const Step& step);
/// The box of an existential: its table, its type and leaf count, then its leaves. Null if none.
const Cell* boxOf(const InvocationState& state, Cell existential);
Cell hasValue(const InvocationState& state, Cell existential);
Cell idOfTable(const InvocationState& state, Cell table);
Cell tableWithId(const InvocationState& state, const Step& step);

} // namespace passproof::oracle
