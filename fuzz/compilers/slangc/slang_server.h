#pragma once

#include <optional>
#include <string>

#include "passproof/fuzz/support/process/fork_server.h"

namespace passproof::fuzz {

/// The library that this slangc loads. Unset unless it is the real program with one library near.
std::optional<std::string> libraryOfSlangc(const std::string& slangc);

/// Nine tenths of a short run of slangc go on loading the core module, which this does once.
ForkServer serverForSlangc(const std::string& slangc);

} // namespace passproof::fuzz
