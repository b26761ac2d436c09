#pragma once

#include <string>

namespace passproof::fuzz {

/// What an engine lacks in the linked SPIRV-Tools, and how to get it. Empty if it lacks nothing.
std::string linkedInstrumentationWarning();

} // namespace passproof::fuzz
