#pragma once

#include <string>

#include "passproof/fuzz/findings/folder.h"

namespace passproof::fuzz {

/// It gives each finding a report.md to paste into its compiler's tracker. `settings` are for the
/// commands in that.
Scribe scribeFor(const CheckSettings& settings);

} // namespace passproof::fuzz
