#pragma once

#include <functional>
#include <string>
#include <vector>

#include "passproof/fuzz/compilers/builtin/protocol/protocol.h"
#include "passproof/fuzz/compilers/builtin/worker/pass_table.h"

namespace passproof::fuzz {

/// Runs passes on a module's text in this process, verifying after each. Reports as the protocol
/// answers a `Request`, less the `Done`, each message before the next pass starts.
void runSteps(const PassTable& table, const std::string& text,
              const std::vector<std::string>& names,
              const std::function<void(const Report&)>& report);

} // namespace passproof::fuzz
