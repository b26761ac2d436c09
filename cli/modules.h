#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "passproof/cli/commands.h"
#include "passproof/fuzz/check/json.h"
#include "passproof/fuzz/languages/reader.h"

// Modules in and out, for the commands that give no verdict.

namespace passproof::cli {

inline constexpr const char* kInputBuffer = "0.0";
inline constexpr const char* kOutputBuffer = "0.1";

/// The words in the value of an option, such as `7,-1,0xff`. Throws `fuzz::UsageError`.
std::vector<std::uint32_t> parseWords(const std::string& option, const std::string& list);

struct Loaded {
  fuzz::Program program;
  /// It has a module.
  fuzz::Reading reading;
};

/// As `Checker::read`. Throws `ir::Unsupported`,
/// or else `ir::Error`, with the path in the message.
Loaded loadModule(const std::string& path, const fuzz::CheckSettings& settings = {},
                  bool emitted = false);

fuzz::Format formatOf(const Destination& destination);

/// Runs built-in passes on IR text and writes the outcome in `format` to `path`, or to standard
/// output if that is empty. If a pass fails, says so and returns its verdict's exit code. Any bytes
/// in `spelling` choose among the ways to write SPIR-V.
int transform(fuzz::Checker& checker, const std::string& text, fuzz::PassList passes,
              fuzz::Format format, const std::string& path,
              std::span<const std::uint8_t> spelling = {});

/// An input, a counterexample or a result, as JSON. Throws `ir::Error`, which names the file.
fuzz::Replay readReplay(const std::string& path);

} // namespace passproof::cli
