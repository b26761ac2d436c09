#pragma once

#include <functional>

// For calls into libraries that never poll a `Watch`, such as Z3 and SPIRV-Tools.

namespace passproof::ir {

/// Does `work`, and passes on what it throws. Under a `Watch`, another thread does it while this
/// one polls. If a check throws, `cancel` is called and that thread is left to finish by itself. So
/// `work` must own all that it uses.
void runAside(std::function<void()> work, const std::function<void()>& cancel = {});

/// Whether work that was left to itself is still going on. If so, the process must end without
/// running destructors, and may as well end soon.
bool hasAbandonedWork();

} // namespace passproof::ir
