#pragma once

#include <string>
#include <vector>

#include "passproof/fuzz/findings/folder.h"

// A finding's further examples: reduced programs that most likely have its cause, but in which the
// pass does something a little different. Each is a finding of its own, in the folder `variants`.

namespace passproof::fuzz {

/// These throw `ir::Error`.
std::vector<StoredFinding> variantsOf(const std::string& folder);
void saveVariant(const std::string& folder, StoredFinding variant, const Scribe& scribe);

} // namespace passproof::fuzz
