#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "passproof/fuzz/campaign/campaign.h"
#include "passproof/fuzz/campaign/driver/driver.h"
#include "passproof/fuzz/check/checker.h"
#include "passproof/fuzz/check/exit_codes.h"

// Each command takes its options and returns the exit code. It throws `fuzz::UsageError` or
// `ir::Error` for what deserves a message and the exit code 2.

namespace passproof::cli {

/// Where `check` and `gate` write their outcome for CI systems. Each may be empty.
struct ReportFiles {
  std::string junit;
  std::string sarif;
  std::string summary;
  std::string annotations;
  /// passproof's own, which SARIF names.
  std::string version;
};

/// What `check`, `fuzz` and `gate` share.
struct CheckingOptions {
  fuzz::CheckSettings settings;
  fuzz::Policy policy;
  std::string out;
  bool reduces = true;
  std::uint32_t mostMegabytes = 256;
  std::uint32_t jobs = 1;
  /// What tells old faults from new ones; either may be empty.
  std::string known;
  std::string baselineExe;
  ReportFiles reports;
  bool json = false;
};

struct CheckOptions : CheckingOptions {
  std::vector<std::string> paths;
  bool each = false;
  /// Starts this same command again with `isHelper` set, to check the files that it is sent.
  std::vector<std::string> helperCommand;
  bool isHelper = false;
};
int checkCommand(CheckOptions options);

/// What `fuzz` and `gate` share.
struct CampaignOptions : CheckingOptions {
  std::optional<std::uint64_t> count;
  std::optional<std::uint64_t> maxFindings;
};

struct FuzzOptions : CampaignOptions {
  std::optional<double> seconds;
  std::optional<std::uint64_t> seed;
  fuzz::Shard shard;
  fuzz::Engine engine = fuzz::Engine::Random;
  std::string corpus;
};
int fuzzCommand(FuzzOptions options);

struct GateOptions : CampaignOptions {
  std::uint64_t seed = 1;
  /// Without any, the corpus is the one that comes with passproof.
  std::vector<std::string> corpus;
  bool noCorpus = false;
  bool updatesKnown = false;
};
int gateCommand(GateOptions options);

struct ReproOptions {
  std::string path;
  /// For a raw input: where the shader that it mutates is. If empty, beside it.
  std::string corpus;
  fuzz::CheckSettings settings;
  bool json = false;
};
int reproCommand(const ReproOptions& options);

struct ReduceOptions : ReproOptions {
  /// Unless empty, `path` and this are a pair.
  std::string afterPath;
  /// If empty: a finding's own folder, and for a file a new one under `findings`.
  std::string out;
  std::optional<double> seconds;
};
int reduceCommand(const ReduceOptions& options);

struct ReportOptions {
  std::vector<std::string> folders;
  std::string out = "report.html";
  bool json = false;
};
int reportCommand(const ReportOptions& options);

/// Where `gen` and `opt` write.
struct Destination {
  /// Standard output if empty.
  std::string path;
  /// Without it, the extension of `path` decides, and IR is the default.
  std::optional<fuzz::Format> format;
};

struct GenOptions {
  std::uint64_t seed = 0;
  std::optional<std::uint64_t> count;
  std::optional<std::uint32_t> size;
  std::optional<fuzz::Topic> topic;
  bool unrestricted = false;
  bool noFloats = false;
  Destination destination;
};
int genCommand(const GenOptions& options);

struct OptOptions {
  std::string file;
  fuzz::CheckSettings settings;
  Destination destination;
  bool list = false;
  bool json = false;
};
int optCommand(const OptOptions& options);

struct RunOptions {
  std::string file;
  /// For Slang source.
  fuzz::CheckSettings settings;
  std::string entry;
  std::optional<std::string> input;
  std::optional<std::uint32_t> outputWords;
  std::string inputJson;
  /// How many workgroups run along each axis; empty for one invocation.
  std::vector<std::uint32_t> dispatch;
  std::optional<std::uint32_t> subgroupSize;
  /// Part of the name of the Vulkan device to run on; unset for the interpreter.
  std::optional<std::string> device;
  bool json = false;
};
int runCommand(const RunOptions& options);

} // namespace passproof::cli
