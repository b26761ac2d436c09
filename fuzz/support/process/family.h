#pragma once

#include <vector>

#include "passproof/fuzz/support/files/descriptor.h"

// Finds the processes that a child has started. Some leave its group, as `timeout` and `setsid` do.

namespace passproof::fuzz {

/// The process group that `leader` leads, and all that descend from its members.
std::vector<int> familyOf(int leader);

/// The children of this process, and all that descend from them.
std::vector<int> ownDescendants();

/// Has the System V shared memory that a process made go once it is unused. Otherwise that outlives
/// a process that is killed.
void releaseSharedMemoryOf(int creator);

/// The processes whose descriptor `number` reads the pipe that `writer` writes.
std::vector<int> readersOf(const Descriptor& writer, int number);

} // namespace passproof::fuzz
