#pragma once

#include <functional>
#include <string>
#include <vector>

#include "passproof/fuzz/worker/pass_table.h"
#include "passproof/fuzz/worker/protocol.h"

namespace passproof::fuzz {

/// Runs passes on a module's text in this process, verifying after each. Reports as the protocol
/// answers `Run`, less the `Done`, each message before the next pass starts.
void runSteps(const PassTable& table, const std::string& text,
              const std::vector<std::string>& names,
              const std::function<void(const Message&)>& report);

} // namespace passproof::fuzz
