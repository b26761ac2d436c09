#pragma once

#include <CLI/CLI.hpp>

#include "passproof/cli/commands.h"

// Each adds a command to `parent`. Parsing then fills in its options.

namespace passproof::cli {

/// Makes `check` serve another one, and is not for people.
inline constexpr const char* kHelperFlag = "--internal-helper";

CLI::App* addCheck(CLI::App& parent, CheckOptions& options);
CLI::App* addFuzz(CLI::App& parent, FuzzOptions& options);
CLI::App* addGate(CLI::App& parent, GateOptions& options);
CLI::App* addReduce(CLI::App& parent, ReduceOptions& options);
CLI::App* addRepro(CLI::App& parent, ReproOptions& options);
CLI::App* addReport(CLI::App& parent, ReportOptions& options);
CLI::App* addGen(CLI::App& parent, GenOptions& options);
CLI::App* addOpt(CLI::App& parent, OptOptions& options);
CLI::App* addRun(CLI::App& parent, RunOptions& options);

} // namespace passproof::cli
