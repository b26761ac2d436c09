#pragma once

#include <string>

#include "passproof/oracle/evidence/changes.h"
#include "passproof/oracle/tester/tester.h"

namespace passproof::oracle {

/// A sentence on a difference that shows only with subgroups that Vulkan allows and few devices
/// have: very small ones, or ones that do not follow the local index. Shaders often count on the
/// usual kind, so it is not called a fault. Nor does a draw fill a large subgroup. Empty if there
/// is none.
std::string doubtAboutSubgroups(Tester& tester, const Changes& changes);

} // namespace passproof::oracle
