#pragma once

#include "passproof/fuzz/support/files/descriptor.h"

namespace passproof::fuzz {

/// Waits for an exclusive `flock`, and says whether it got one. It gives up if the file system has
/// no locks, and soon after `throwIfInterrupted` would throw, so that the caller can still save its
/// work.
bool waitForLock(const Descriptor& file);

} // namespace passproof::fuzz
