#pragma once

#include <string>
#include <vector>

#include "passproof/fuzz/report/history.h"

namespace passproof::fuzz {

/// One page that needs no other file, and has no script. `problems` are about what could not be
/// read.
std::string htmlReport(const std::vector<StoredFinding>& findings,
                       const std::vector<PastCampaign>& campaigns,
                       const std::vector<std::string>& problems);

} // namespace passproof::fuzz
