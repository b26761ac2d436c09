#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "passproof/cli/commands.h"
#include "passproof/fuzz/check/reader.h"

// Modules in and out, for the commands that give no verdict.

namespace passproof::cli {

/// Throws `ir::Unsupported`, or else `ir::Error`, with the path in the message.
ir::Module loadModule(const std::string& path);
/// The same, with the binary that the module was imported from.
fuzz::Reading loadReading(const std::string& path);

fuzz::Format formatOf(const Destination& destination);

/// Runs built-in passes on IR text and writes the outcome in `format` to `path`, or to standard
/// output if that is empty. If a pass fails, says so and returns its verdict's exit code. Any bytes
/// in `spelling` choose among the ways to write SPIR-V.
int transform(fuzz::Checker& checker, const std::string& text, fuzz::PassList passes,
              fuzz::Format format, const std::string& path,
              std::span<const std::uint8_t> spelling = {});

} // namespace passproof::cli
