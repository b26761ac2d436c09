#include "passproof/fuzz/compilers/spirv_opt/spirv_opt.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <sstream>

#include <fmt/core.h>

#include "passproof/fuzz/compilers/crash_report.h"
#include "passproof/fuzz/compilers/failure.h"
#include "passproof/fuzz/compilers/spirv_opt/instrumentation.h"
#include "passproof/fuzz/compilers/spirv_opt/passes.h"
#include "passproof/fuzz/compilers/spirv_opt/print_all.h"
#include "passproof/fuzz/languages/spirv/same_binary.h"
#include "passproof/fuzz/languages/spirv/tools.h"
#include "passproof/fuzz/support/files/files.h"
#include "passproof/fuzz/support/process/child.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/error.h"
#include "passproof/ir/spirv/assembly.h"

namespace passproof::fuzz {
namespace {

// Each list holds the starts of names.
constexpr std::array<std::string_view, 15> kOptionFlags = {"--preserve-",
                                                           "--relax-block-layout",
                                                           "--relax-struct-store",
                                                           "--relax-logical-pointer",
                                                           "--skip-",
                                                           "--scalar-block-layout",
                                                           "--workgroup-scalar-",
                                                           "--uniform-buffer-",
                                                           "--target-env",
                                                           "--before-hlsl-legalization",
                                                           "--max-id-bound",
                                                           "--loop-peeling-threshold",
                                                           "--validate-after-all",
                                                           "--time-report",
                                                           "--print-all"};
constexpr std::array<std::string_view, 2> kPipelineFlags = {"-O", "--legalize-hlsl"};
/// These may have their argument in the next word.
constexpr std::array<std::string_view, 5> kFlagsWithArgument = {
    "--set-spec-const-default-value", "--loop-fission", "--loop-fusion", "--loop-unroll-partial",
    "--loop-peeling-threshold"};

bool startsWithAny(std::string_view name, std::span<const std::string_view> starts) {
  return std::any_of(starts.begin(), starts.end(),
                     [&](std::string_view start) { return name.starts_with(start); });
}

bool runsPasses(std::string_view flag) {
  return flag.starts_with('-') && !startsWithAny(flag, kOptionFlags);
}

std::vector<std::string> wordsOfConfiguration(const std::string& path) try {
  std::vector<std::string> words;
  for (const std::string& line : split(readFile(path), '\n')) {
    std::istringstream stream(line.starts_with('#') ? "" : line);
    for (std::string word; stream >> word;) words.push_back(word);
  }
  return words;
} catch (const ir::Error& error) {
  throw UsageError("-Oconfig=" + error.describe(path));
}

/// None if a flag stands for several.
PassList passesOf(const std::vector<std::string>& flags) {
  PassList names;
  for (const std::string& flag : flags) {
    if (startsWithAny(flag, kPipelineFlags)) return {};
    if (runsPasses(flag)) names.push_back(flag.substr(flag.starts_with("--") ? 2 : 1));
  }
  return names;
}

/// Printed names are not always flags. So where each flag is one pass, steps go by their flags.
void nameByFlags(Compilation& compilation, const PassList& names) {
  if (names.empty()) return;
  const std::size_t finished = compilation.snapshots.size();
  if (compilation.failure ? finished > names.size() : finished != names.size()) return;
  compilation.plannedSteps = names.size();
  for (std::size_t step = 0; step < finished; ++step)
    compilation.snapshots[step].pass = names[step];
  if (compilation.failure && finished < names.size()) compilation.failure->pass = names[finished];
}

/// Puts the module that was really written in place of its text, which also saves assembling that.
void adoptOutput(std::vector<Snapshot>& snapshots, const Program& input, std::string output) {
  auto last = std::find_if(snapshots.rbegin(), snapshots.rend(), [](const Snapshot& snapshot) {
    return snapshot.state != Snapshot::State::Unchanged;
  });
  if (last == snapshots.rend()) {
    if (isSameBinary(input.bytes, output)) return;
    last = snapshots.rbegin();
  }
  last->state = Snapshot::State::Changed;
  last->program = {Format::Spirv, std::move(output)};
}

bool endedWithDiagnostic(const Ending& ending, std::string_view log, const Program& program) {
  return !ending.excess && ending.exitCode == 1 && reportOfCrash(log, program.bytes).empty();
}

Failure rejection(std::string pass, const std::string& log) {
  const std::string_view complaint = lineFrom(log, "error: ");
  return {.pass = std::move(pass),
          .judgement = {.verdict = oracle::Verdict::Rejected,
                        .reason = oracle::Reason::Declined,
                        .detail = std::string(complaint.empty() ? "it gave no reason" : complaint)},
          .log = log};
}

bool blamesFlags(std::string_view log) {
  return contains(log, "Unknown flag") || contains(log, "not a valid flag") ||
         contains(log, "Invalid argument") || contains(log, "Invalid value") ||
         contains(log, "must have") || contains(log, "More than one") ||
         contains(log, "Could not open");
}

} // namespace

std::vector<std::string> plainFlags(const std::vector<std::string>& given) {
  constexpr std::string_view kConfiguration = "-Oconfig=";
  std::vector<std::string> words;
  for (const std::string& word : given) {
    const std::vector<std::string> more =
        word.starts_with(kConfiguration) ? wordsOfConfiguration(word.substr(kConfiguration.size()))
                                         : std::vector{word};
    words.insert(words.end(), more.begin(), more.end());
  }
  std::vector<std::string> flags;
  for (const std::string& word : words) {
    if (!flags.empty() && std::ranges::count(kFlagsWithArgument, flags.back()) != 0) {
      flags.back() += "=" + word;
    } else {
      flags.push_back(word);
    }
  }
  if (std::ranges::count(flags, "-o") != 0) {
    throw UsageError("passproof names spirv-opt's output itself; leave `-o` out");
  }
  return flags;
}

PassList takePassesFrom(std::vector<std::string>& flags) {
  PassList passes;
  for (const std::string& flag : flags) {
    if (!runsPasses(flag)) continue;
    const std::string name = flag.substr(flag.starts_with("--") ? 2 : 1);
    passes.push_back(flagForPass(name) == flag ? name : flag);
  }
  std::erase_if(flags, runsPasses);
  return passes;
}

SpirvOpt::SpirvOpt(const std::string& exe, const std::vector<std::string>& flags)
    : info_{.name = std::string(kName), .path = exe, .flags = plainFlags(flags)} {
  std::vector<std::string> given = info_.flags;
  info_.passesInFlags = takePassesFrom(info_.flags);
  if (!info_.passesInFlags.empty()) info_.flagsWithPasses = std::move(given);
  if (exe.empty()) info_.path = findProgram(kName).value_or(std::string(kLinked));
  if (info_.path == kLinked) {
    program_ = requireCompanion("passproof-spirv-opt");
    info_.version = ir::spirv::linkedToolsVersion();
  } else {
    program_ = info_.path = requireProgram(info_.path);
    info_.version = releaseOf(program_);
  }
}

Traits SpirvOpt::traits() const {
  return {.format = Format::Spirv,
          .defaultPasses = info_.passesInFlags.empty() ? PassList{"O"} : PassList()};
}

PassList SpirvOpt::choose(const PassList& named, const Draw& draw) {
  if (!named.empty() || !info_.passesInFlags.empty()) return passesFor(named);
  if (!missing_) missing_ = findMissingPasses();
  return choosePasses(draw.forPasses(), *missing_);
}

Sample SpirvOpt::sample(const PassList& named, const Draw& draw) {
  return sampleFor(choose(named, draw), traits().profile, draw);
}

std::vector<PassList> SpirvOpt::helpfulPasses() const {
  const std::string clean = "eliminate-dead-code-aggressive";
  return {{"inline-entry-points-exhaustive", "eliminate-dead-functions", "merge-blocks"},
          {"inline-entry-points-exhaustive", "ssa-rewrite", "merge-blocks", clean},
          {"ssa-rewrite", clean},
          {"scalar-replacement", "ssa-rewrite", clean},
          {"simplify-instructions", "eliminate-dead-branches", clean},
          {"redundancy-elimination", "remove-duplicates"},
          {"combine-access-chains", "eliminate-dead-members", clean}};
}

EngineTarget SpirvOpt::engineTarget() const {
  if (info_.path != kLinked || !info_.flags.empty() || !info_.passesInFlags.empty())
    return Compiler::engineTarget();
  return {.stem = std::filesystem::path(program_).replace_filename("passproof"),
          .warning = linkedInstrumentationWarning()};
}

/// Its help leaves some passes out. But it reads its flags before its input, and names the first
/// that it does not know.
PassList SpirvOpt::findMissingPasses() const {
  PassList missing;
  for (PassList left = fuzzablePasses();;) {
    std::vector<std::string> command{program_};
    for (const std::string& pass : left) command.push_back(flagForPass(pass));
    command.insert(command.end(), {"/dev/null", "-o", "-"});
    const std::string log = capture(command).log;
    const auto unknown = std::ranges::find_if(left, [&](const std::string& pass) {
      return contains(log, fmt::format("'--{}'", plainPassName(pass)));
    });
    if (unknown == left.end()) return missing;
    missing.push_back(plainPassName(*unknown));
    left.erase(unknown);
  }
}

void SpirvOpt::failOnFlags(std::string_view log) const {
  std::string message = fmt::format("spirv-opt {} says: {}", info_.version, trim(log));
  const std::vector<std::string> quoted = split(lineFrom(log, "Unknown flag"), '\'');
  const std::optional<std::string> helper = info_.path == kLinked ? findProgram(kName) : program_;
  if (quoted.size() < 2 || !helper) throw UsageError(message);
  std::vector<std::string> known;
  for (const std::string& line : split(capture({*helper, "--help"}).output, '\n')) {
    if (line.starts_with("  --")) known.push_back(line.substr(2, line.find_first_of(" =[", 2) - 2));
  }
  const std::string guess = closestWord(quoted[1], known);
  if (!guess.empty() && guess != quoted[1]) {
    message += fmt::format("\ndid you mean `{}`?", guess.substr(2));
  }
  throw UsageError(fmt::format("{}\n`{} --help` shows its passes", message, shellWord(*helper)));
}

Compilation SpirvOpt::compile(const Program& program, const PassList& passes,
                              const Limits& limits) {
  return run(program, passes, limits, false);
}

Compilation SpirvOpt::run(const Program& program, const PassList& passes, const Limits& limits,
                          bool alwaysPrints) const {
  std::vector<std::string> flags;
  for (const std::string& pass : passes) flags.push_back(flagForPass(pass));
  for (const std::string& flag : flags) {
    if (std::ranges::count(kFlagsWithArgument, flag) == 0) continue;
    throw UsageError(fmt::format("`{0}` needs an argument, as in `{0}=VALUE`", flag.substr(2)));
  }
  flags = plainFlags(flags);
  flags.insert(flags.end(), info_.flags.begin(), info_.flags.end());
  const PassList names = passesOf(flags);
  const std::string wholeRun = passes.empty() ? std::string(kName) : join(passes, ",");

  const ScratchFolder scratch;
  const std::string input = scratch.file("in.spv");
  const std::string output = scratch.file("out.spv");
  writeFile(input, program.bytes);
  // The program has been validated already, under rules that spirv-opt may have no flags for.
  std::vector<std::string> command = flags;
  command.insert(command.begin(), program_);
  command.insert(command.end(), {"--skip-validation", input, "-o", output});
  // One pass leaves only its output, and the reducer runs one hundreds of times.
  const bool prints = alwaysPrints || names.size() != 1;
  if (prints) command.insert(command.end() - 3, "--print-all");

  const auto version = ir::spirv::versionOf(ir::spirv::wordsFromBytes(program.bytes));
  PrintAllReader reader(fmt::format("; Version: {}.{}\n", version.major, version.minor));
  // Snapshots go to standard error, but the notice of a missing one goes to standard output.
  Child child(command, limits, Child::Streams::Merged);
  child.finishInput();
  std::string unread;
  while (child.read(unread)) {
    if (reader.take(unread)) child.restartClock();
  }
  scratch.requireRoom();

  Compilation compilation{.snapshots = std::move(reader.snapshots())};
  const std::string log = reader.log() + unread.substr(0, 1024);
  const std::string running = reader.running().empty() ? wholeRun : reader.running();
  if (child.ending().succeeded()) {
    if (compilation.snapshots.empty()) compilation.snapshots.push_back({.pass = wholeRun});
    compilation.plannedSteps = compilation.snapshots.size();
    try {
      adoptOutput(compilation.snapshots, program, readFile(output));
    } catch (const ir::Error&) {
      throw UsageError(
          fmt::format("{} succeeded but wrote no module; is it a spirv-opt?", program_));
    }
  } else if (endedWithDiagnostic(child.ending(), log, program)) {
    // Only a marker tells a pass's complaint from one about the flags.
    if (!prints && blamesFlags(log)) return run(program, passes, limits, true);
    if (compilation.snapshots.empty() && reader.running().empty() && blamesFlags(log)) {
      failOnFlags(log);
    }
    compilation.failure = rejection(running, log);
  } else {
    compilation.failure = failureFrom(running, child.ending(), limits, log, program.bytes);
  }
  nameByFlags(compilation, names);
  markIntents(compilation, flags);
  return compilation;
}

} // namespace passproof::fuzz
