#pragma once

#include "passproof/oracle/interpreter/picture.h"

namespace passproof::oracle {

/// Reads of a storage image go through its format, and see what the run has written. These return
/// whether the invocation goes on.
bool readImage(InvocationState& state, const NamedStep& named, Channels& result);
/// A write or an atomic. Outside the image it does nothing, as with robust access.
bool writeImage(InvocationState& state, const NamedStep& named);

} // namespace passproof::oracle
