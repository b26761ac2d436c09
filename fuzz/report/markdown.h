#pragma once

#include <string>

#include "passproof/fuzz/findings/folder.h"

namespace passproof::fuzz {

/// A finding's report.md, to paste into its compiler's tracker. Its programs should be text.
std::string trackerReport(const StoredFinding& finding, const CheckSettings& settings);

} // namespace passproof::fuzz
